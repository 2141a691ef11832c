// Word instructions that compute numbers.
#include "program/opcode.h"
#include "tests/random/words.h"

int any_number(Words *w) {
  static const int numbers[] = {0, 1, 2, 3, 4, 5, 6, 0x3C, 0x3E};
  return one_in(&w->g, 3) ? w->g.latest : numbers[between(&w->g, 0, G_N_ELEMENTS(numbers) - 1)];
}

int any_word_type(Words *w) {
  return between(&w->g, TYPE_SINT8, TYPE_UINT32);
}

// Often at the limit of one of the constants that a native word can hold.
int32_t any_word(Words *w) {
  static const int widths[] = {6, 8, 11, 14, 15, 18, 32, 32, 32};
  Range range = width_range(widths[between(&w->g, 0, G_N_ELEMENTS(widths) - 1)]);
  int64_t value = edgy_value(&w->g, range);
  return (int32_t)(value + between(&w->g, -1, 1));
}

void put_word_constant(Words *w, int dest, int32_t value) {
  EMIT(w, OP_LIMM, .bit = 32, .dest = dest, .value = value);
}

void put_word_checksum(Words *w, int source) {
  EMIT(w, one_in(&w->g, 2) ? OP_WADD : OP_WXOR, .dest = CHECKSUM, .a = CHECKSUM, .b = source);
}

Instruction any_word_operation(Generator *g) {
  Instruction in;
  do
    in = (Instruction){.op = between(g, OP_WMOV, OP_WSIGN16)};
  while (!opcode_info(in.op) || in.op == OP_WPROBE || in.op == OP_WAPART);
  if (in.op == OP_WFIELD) {
    in.mode = between(g, 0, 31);
    in.constant = between(g, 0, 31);
  }
  if (in.op == OP_WINDEX)
    in.mode = between(g, 0, 2);
  if (in.op == OP_WSET || in.op == OP_WMASK)
    in.mode = between(g, WORD_EQ, WORD_GEU);
  return in;
}

void put_word_arithmetic(Words *w) {
  Instruction in = any_word_operation(&w->g);
  in.a = any_number(w);
  if (word_takes_constant(in.op))
    in.constant = any_word(w);
  else if (word_takes_b(in.op))
    in.b = any_number(w);
  if (in.op == OP_WINDEX || one_in(&w->g, 6)) { // a WINDEX gives a number no certain bits
    put_word_constant(w, w->g.latest = any_number(w), any_word(w));
    return;
  }
  if (in.op == OP_WDIV || in.op == OP_WREM) {
    EMIT(w, OP_WORI, .dest = INDEX, .a = in.b, .constant = 1 << between(&w->g, 0, 8));
    in.b = INDEX;
  } else if (word_takes_b(in.op) && one_in(&w->g, 6)) {
    put_word_constant(w, in.b = R3F, any_word(w));
  }
  w->g.latest = in.dest = any_number(w);
  gen_emit(&w->g, in);
  if (one_in(&w->g, 2))
    put_word_checksum(w, in.dest);
}

// The registers that are no results must keep their values.
void put_word_floats(Words *w) {
  Service service = between(&w->g, SERVICE_ADD32, SERVICE_CONVERT64);
  int words = service < SERVICE_ADD64 ? 1 : 2;
  for (int i = 0; i < 4; i += words) {
    uint64_t bits = real_to_bits(words == 1 ? REAL_SINGLE : REAL_DOUBLE, any_real(&w->g));
    put_word_constant(w, R30 + i, (int32_t)bits);
    if (words == 2)
      put_word_constant(w, R30 + i + 1, (int32_t)(bits >> 32));
  }
  if (one_in(&w->g, 3)) {
    int dest = R30 + between(&w->g, 0, 3);
    EMIT(w, OP_WMOV, .dest = dest, .a = any_number(w));
  }
  EMIT(w, OP_WRUNTIME, .mode = service);
  for (int i = 0; i < 4; i++)
    put_word_checksum(w, R30 + i);
}
