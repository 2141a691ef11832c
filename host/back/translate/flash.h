// Fills the flash's lines, from the bottom up.
#pragma once

#include "back/translate/translator.h"

// Returns the place of new room, which is zero and starts a line.
size_t flash_reserve(Translator *t, size_t bytes);

void flash_put_word(Translator *t, size_t place, uint32_t word, bool is_pointer);

// Returns their place.
size_t flash_add_words(Translator *t, const uint32_t *words, size_t count);

// Gives the kernel its room for the lines that it has read.
void place_line_cache(Translator *t);

bool flash_check_room(const Translator *t, GError **error);
