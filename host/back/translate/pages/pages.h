// A program that is too large for the code memory. Its words get *linear* addresses from CODE_WORDS
// on, in pages, which runtime/pager.s brings from the flash into frames.
//
//   resident.c   the words that handlers may run
//   breaks.c     where each page ends
//   pages.c      stubs, frames and links
#pragma once

#include "back/translate/translator.h"

// After the last word has been generated. It moves the words and their marks.
void pages_lay_out(Translator *t);

// What stands for the mark's word in a pointer, in a program of any size.
uint32_t pointer_to_mark(const Translator *t, Mark mark);

// Whether what must stay in the code memory leaves enough of it.
bool pages_check_room(const Translator *t, GError **error);

// In place of link_words(): fills the code memory and the flash. `words` have linear targets.
void pages_link(Translator *t, const Native *words);
