// Cuts the words into pages.
#pragma once

#include "back/translate/translator.h"

// The word that faults in place of a link; see UNLINKED_WORD.
#define UNLINKED(link)                                                                             \
  ((Native){N_LBU, .a = ROW(OSE_BANK_KERNEL, ZERO_REGISTER),                                       \
            .imm = ((link) ^ LINK_GROUP_WORDS / 2) - LINK_GROUP_WORDS / 2})

// Whether the word's `imm` is a mark.
static inline bool has_mark(Native word) {
  return word.op >= N_BEQ && word.op <= N_POINT;
}

static inline bool is_conditional_branch(Native word) {
  return word.op >= N_BEQ && word.op <= N_BEVEN;
}

// Whether the next word may run after this one.
static inline bool goes_on(Native word) {
  return word.op != N_JUMP && word.op != N_JUMP_TO;
}

// Fills each page up to PAGE_WORDS, with words whose origin is PAGE_FILLER: a jump to the next
// page, and then at least one for each conditional branch that leaves the page. It moves the marks,
// and the flags in `*is_resident`.
void break_into_pages(Translator *t, bool **is_resident);
