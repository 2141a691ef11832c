#include "back/native/rows.h"

// As kernel.h has them
enum { VALUE = 0, TAG = 2, ROOM = 5, ZERO = 0x12 };

void rows_add(RowSet *rows, int row) {
  if (row < PROGRAM_ROW_COUNT)
    rows->banks[row / 64] |= UINT64_C(1) << row % 64;
}

void rows_add_word(RowSet *rows, Native word, bool only_written) {
  for (const Slot *const *slot = native_forms[word.op].slots; *slot && word.op != N_GATE; slot++)
    if ((*slot)->kind == SLOT_ROW && (!only_written || (*slot)->member == offsetof(Native, dest)))
      rows_add(rows, *native_member(&word, *slot));
}

RowSet rows_joined(RowSet a, RowSet b) {
  for (size_t i = 0; i < G_N_ELEMENTS(a.banks); i++)
    a.banks[i] |= b.banks[i];
  return a;
}

RowSet rows_without(RowSet a, RowSet b) {
  for (size_t i = 0; i < G_N_ELEMENTS(a.banks); i++)
    a.banks[i] &= ~b.banks[i];
  return a;
}

int rows_count(RowSet rows) {
  int count = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(rows.banks); i++)
    count += __builtin_popcountll(rows.banks[i]);
  return count;
}

// The values come first, and then a byte for each tag.
int rows_bytes(RowSet rows, bool with_tags) {
  return (rows_count(rows) * (4 + with_tags) + 3) / 4 * 4;
}

typedef struct {
  GArray *words;
  int rows[PROGRAM_ROW_COUNT], count; // as privileged code numbers them
} Sequence;

static Sequence sequence_for(RowSet rows) {
  Sequence s = {.words = g_array_new(false, false, sizeof(Native))};
  for (int row = 0; row < PROGRAM_ROW_COUNT; row++)
    if (rows_have(rows, row))
      s.rows[s.count++] = row ^ PRIVILEGED_FLIP;
  return s;
}

#define ADD(s, ...) g_array_append_vals((s).words, &(Native){.op = __VA_ARGS__}, 1)

GArray *rows_save(RowSet rows, int offset, bool with_tags) {
  Sequence s = sequence_for(rows);
  for (int i = 0; i < s.count; i++) {
    ADD(s, N_MOVE, VALUE, s.rows[i]);
    if (with_tags)
      ADD(s, N_GET_TAG, TAG, VALUE);
    ADD(s, N_SW, .a = ROOM, .b = VALUE, .imm = offset + 4 * i);
    if (with_tags)
      ADD(s, N_SB, .a = ROOM, .b = TAG, .imm = offset + 4 * s.count + i);
  }
  return s.words;
}

// Each load comes a row ahead of its move, which then need not wait.
GArray *rows_load(RowSet rows, int offset, bool with_tags) {
  Sequence s = sequence_for(rows);
  for (int i = 0; i <= s.count; i++) {
    int value = VALUE + i % 2, before = VALUE + !(i % 2);
    if (i < s.count && with_tags)
      ADD(s, N_LBU, TAG, ROOM, .imm = offset + 4 * s.count + i);
    if (i < s.count)
      ADD(s, N_LW, value, ROOM, .imm = offset + 4 * i);
    if (i > 0)
      ADD(s, N_MOVE, s.rows[i - 1], before);
    if (i < s.count && with_tags)
      ADD(s, N_SET_TAG, value, value, TAG);
  }
  return s.words;
}

GArray *rows_wipe(RowSet rows) {
  Sequence s = sequence_for(rows);
  for (int i = 0; i < s.count; i++)
    ADD(s, N_MOVE, s.rows[i], ZERO);
  return s.words;
}
