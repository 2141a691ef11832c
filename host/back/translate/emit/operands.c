#include "back/translate/emit/operands.h"

#include "back/translate/emit/constants.h"
#include "back/translate/emit/emit.h"
#include "target/runtime/wide.h"

int row_of_r(int number) {
  if (number >= REGISTER_COUNT)
    return ROW(OSE_BANK_EXTRA, WIDE_ROW_STAND_INS + number - REGISTER_COUNT);
  return number >= T0 && number <= T2 ? ROW(OSE_BANK_EXTRA, number) : number;
}

void settle_r3f(Translator *t) {
  if (t->r3f_is_owed)
    gen_constant(t, R3F, t->r3f_value, t->least_tag[R3F]);
  t->r3f_is_owed = false;
}

bool is_constant(const Translator *t, int number, int bit) {
  return number == R3F && t->r3f_is_constant && t->least_tag[R3F] >= bit;
}

int source(Translator *t, int number, int scratch) {
  int kept =
      number == R3F && t->r3f_is_owed ? kept_constant(t, t->r3f_value, t->least_tag[R3F]) : -1;
  if (kept >= 0)
    return kept;
  if (number == R3F)
    settle_r3f(t);
  if (row_of_r(number) == number)
    return number;
  gen_move(t, scratch, row_of_r(number));
  return scratch;
}

static int probed(Translator *t, int number, int bit, int flags, int scratch) {
  int row = source(t, number, scratch);
  if (t->least_tag[number] == 32 && (bit == 32 || !(flags & RANGE)))
    return row;
  GEN(t, N_OR, scratch, row, row, .detail = CHECKS(bit, flags | PROBE));
  return scratch;
}

int widened(Translator *t, int number, int bit, int scratch) {
  return probed(t, number, bit, TAGS, scratch);
}

int widened_in_range(Translator *t, int number, int bit, int scratch) {
  return probed(t, number, bit, TAGS | RANGE, scratch);
}

int operand(Translator *t, int number, int bit, int scratch) {
  return bit == 32 ? source(t, number, scratch) : widened(t, number, bit, scratch);
}

int result(int number) {
  return row_of_r(number) == number ? number : T2;
}

void commit(Translator *t, int number) {
  gen_move(t, row_of_r(number), result(number));
}

void gen_cut(Translator *t, int dest, int value, int bit, bool is_signed) {
  Native mask = {N_ANDI, dest, value, .imm = (int32_t)(UINT32_MAX >> (32 - bit))};
  if (!is_signed) {
    gen(t, native_fits(mask) ? mask : (Native){N_RORI, dest, value, .detail = 32 - bit});
  } else if (bit == 8 || bit == 16) {
    GEN(t, bit == 8 ? N_SEXTB : N_SEXTH, dest, .a = value);
  } else {
    GEN(t, N_SLLI, dest, value, .imm = 32 - bit);
    GEN(t, N_SRAI, dest, dest, .imm = 32 - bit);
  }
}

void narrow(Translator *t, int number, int value, int bit, Narrowing how) {
  if (bit < 32 && how == CUT) {
    gen_cut(t, T2, value, bit, true);
    value = T2;
  }
  if (bit < 32) {
    GEN(t, N_OR, result(number), value, value, .detail = CHECKS(bit, how == MUST_FIT ? RANGE : 0));
    value = result(number);
  }
  gen_move(t, row_of_r(number), value);
}
