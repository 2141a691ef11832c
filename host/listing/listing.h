// A translated program as text for people. `rom` may be NULL if it does not fit the core.
#pragma once

#include "translate/translate.h"

// How much of the core it takes, and a table of its labels.
void listing_append_map(GString *out, const Program *program, const Rom *rom);

// Each source line, then its instructions with their native words beside them.
void listing_append_code(GString *out, const Program *program, const Rom *rom);

// The same for some instructions, with an arrow at one. The debugger's stops are left out.
void listing_append_part(GString *out, const Program *program, const Rom *rom, int first, int end,
                         int marked);

// The gates and the runtime.
void listing_append_runtime(GString *out, const Rom *rom);
