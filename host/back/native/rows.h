// Sets of a program's registers, and the kernel's words that keep them for a thread.
#pragma once

#include "back/native/row_set.h"
#include "back/native/word.h"

enum { PROGRAM_ROW_COUNT = ROW(OSE_BANK_KERNEL, 0) };

static inline bool rows_have(RowSet rows, int row) {
  return rows.banks[row / 64] >> row % 64 & 1;
}

// A row of the kernel's bank is left out.
void rows_add(RowSet *rows, int row);
void rows_add_word(RowSet *rows, Native word, bool only_written);
RowSet rows_joined(RowSet a, RowSet b);
RowSet rows_without(RowSet a, RowSet b);
int rows_count(RowSet rows);

// The room for them, in whole words.
int rows_bytes(RowSet rows, bool with_tags);

// These give privileged Natives. The room lies `offset` bytes from t5, and t0 to t3 are spoilt.
GArray *rows_save(RowSet rows, int offset, bool with_tags);
GArray *rows_load(RowSet rows, int offset, bool with_tags);
GArray *rows_wipe(RowSet rows);
