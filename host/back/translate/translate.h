// From a verified program to all that the core must be loaded with.
#pragma once

#include "back/translate/rom.h"

// Fails only if the program does not fit the core.
Rom *translate(const Program *program, GError **error);

// Likewise, for a board with no host: the core itself prints, sleeps and reports the end.
Rom *translate_alone(const Program *program, GError **error);

// What translate_alone() would need without pages, whether or not there is room for it.
typedef struct {
  size_t words, data_bytes, objects; // the loader's and the runtime's included
  GArray *origins;                   // as a Rom's, for the program's own words; the caller frees it
} Footprint;

Footprint translate_footprint(const Program *program);

// The 256 words that the bitstream holds, as uint32_t.
GArray *translate_loader(void);
