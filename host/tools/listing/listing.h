// A translated program as text for people. `rom` may be NULL if it does not fit the core.
#pragma once

#include "back/translate/translate.h"

typedef struct {
  bool with_runtime;
  bool stands_alone; // the words of the program as it is stored in the flash
} ListingView;

// All that osecpu-objdump shows. It puts the program into its mode.
void listing_append_all(GString *out, Program *program, const char *format, ListingView view);

// How much of the core it takes, and a table of its labels.
void listing_append_map(GString *out, const Program *program, const Rom *rom);

// Each source line, then its instructions with their native words beside them.
void listing_append_code(GString *out, const Program *program, const Rom *rom);

// The same for some instructions, with an arrow at one. The debugger's stops are left out.
void listing_append_part(GString *out, const Program *program, const Rom *rom, int first, int end,
                         int marked);

// For each instruction from `first` to `end`, its native words as text, joined by semicolons.
GStrv listing_native_words(const Rom *rom, int first, int end);
