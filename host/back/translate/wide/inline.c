#include "back/translate/wide/inline.h"

#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "back/translate/wide/gate.h"
#include "back/translate/wide/sum.h"

static int32_t digit_of(const Instruction *limm, guint index) {
  if (limm->items)
    return g_array_index(limm->items, int32_t, index);
  return index ? limm->value >> 31 : limm->value;
}

static bool is_near(const Translator *t, int number) {
  return native_fits((Native){N_LW, .imm = t->wide.layout.offset[number] + 4});
}

static int load_word(Translator *t, Source source, int index, int dest) {
  GEN(t, N_LW, dest, OWN_TABLE, .imm = WIDE_POINTER);
  GEN(t, N_LW, dest, dest, .imm = t->wide.layout.offset[source.number] + 4 * index);
  return dest;
}

static bool has_two_words(const Translator *t, Source source, int need) {
  if (source.kind == SOURCE_MEMORY)
    return source.width >= need && source.width <= 64 && is_near(t, source.number);
  if (source.kind == SOURCE_CONSTANT)
    return source.limm->bit >= need && source.limm->bit <= 64;
  return source.kind == SOURCE_PAIR ? need <= 64 : source.kind == SOURCE_NARROW && need <= 32;
}

// A pair's low word has the tag 32 or 0, which its user checks.
static int low_word(Translator *t, Source source, int need, int scratch) {
  if (source.kind == SOURCE_MEMORY)
    return load_word(t, source, 0, scratch);
  if (source.kind != SOURCE_CONSTANT)
    return source.kind == SOURCE_PAIR ? source.number : widened(t, source.number, need, scratch);
  gen_constant(t, scratch, digit_of(source.limm, 0), 32);
  return scratch;
}

// If 64 bits are needed, the user checks for the tag 32.
static void high_word(Translator *t, Source source, int need, int low, int dest) {
  if (source.kind == SOURCE_CONSTANT) {
    gen_constant(t, dest, digit_of(source.limm, 1), 32);
  } else if (source.kind == SOURCE_MEMORY) {
    load_word(t, source, 1, dest);
  } else if (source.kind == SOURCE_NARROW) {
    GEN(t, N_SRAI, dest, low, .imm = 31);
  } else {
    gen_move(t, dest, EXTRA(source.number));
    if (need < 64 && source.width != 64)
      GEN(t, N_OR, dest, dest, dest, .detail = need > 32 ? CHECKS(need - 32, TAGS | PROBE) : 0);
  }
}

static void on_pairs(Translator *t, const Instruction *in, Source a, Source b) {
  static const NativeOp forms[] = {
      [OP_OR] = N_OR, [OP_XOR] = N_XOR, [OP_AND] = N_AND, [OP_ADD] = N_ADD, [OP_SUB] = N_SUB};
  int need = bits_needed(in), a_low = low_word(t, a, need, T0), b_low = low_word(t, b, need, T1);
  int kept = a_low == in->dest ? b_low : a_low;
  if (in->op == OP_SUB)
    GEN(t, N_SLTU, T2, a_low, b_low);
  else if (in->op == OP_ADD && kept == in->dest)
    GEN(t, N_SRLI, T2, kept, .imm = 31);
  GEN(t, forms[in->op], in->dest, a_low, b_low, .detail = TAGS);
  if (in->op == OP_ADD && kept != in->dest)
    GEN(t, N_SLTU, T2, in->dest, kept);
  high_word(t, b, need, b_low, T1);
  high_word(t, a, need, a_low, T0);
  if (in->op >= OP_ADD)
    sum_top(t, in, in->bit - 32);
  else
    finish_top(t, in, forms[in->op], T1, in->bit - 32);
}

static void in_runtime(Translator *t, const Instruction *in, Source a, Source b) {
  bool shifts = in->op == OP_SHL || in->op == OP_SAR;
  int need = bits_needed(in), a_low = low_word(t, a, need, T0),
      b_low = low_word(t, b, shifts ? 1 : need, T1);
  for (int i = 0; i < 2 - shifts; i++) {
    high_word(t, i ? b : a, need, i ? b_low : a_low, T2);
    if (need == 64)
      GEN(t, N_OR, T2, T2, T2, .detail = TAGS);
    gen_move(t, EXTRA(WIDE_ROW_A + i), T2);
  }
  GEN(t, N_OR, T0, a_low, a_low, .detail = TAGS);
  GEN(t, N_OR, T1, b_low, b_low, .detail = TAGS);
  gen_mode(t, T2, (int)(in->op - OP_OR) | (in->prefixes & PREFIX_0 ? WIDE_WRAPS : 0));
  if (in->op >= OP_DIV)
    gen_runtime_call(t, "wide_pair_divide", "pair_division");
  else
    gen_runtime_call(t, "wide_pair", "pair");
  if (in->bit < 64)
    finish_top(t, in, N_OR, T0, in->bit - 32);
  gen_move(t, in->dest, T1);
}

// Takes the low word from the destination's own row, and the high one from T0.
static void set_two_words(Translator *t, const Instruction *in) {
  int offset = t->wide.layout.offset[in->dest];
  if (is_pair(t, in->dest)) {
    gen_move(t, EXTRA(in->dest), T0);
    return;
  }
  GEN(t, N_LW, T1, OWN_TABLE, .imm = WIDE_POINTER);
  gen_move(t, T2, in->dest);
  GEN(t, N_SW, .a = T1, .b = T0, .imm = offset + 4);
  GEN(t, N_SW, .a = T1, .b = T2, .imm = offset);
  gen_constant(t, in->dest, in->bit, 0);
}

static bool takes_two_words(const Translator *t, const Instruction *in) {
  return digits_for(in->bit) == 2 && row_of_r(in->dest) == in->dest && is_near(t, in->dest);
}

static bool is_overwritten(const Instruction *in, Source source) {
  return source.kind == SOURCE_NARROW && source.number == in->dest;
}

bool inline_arithmetic(Translator *t, const Instruction *in, Source a, Source b) {
  bool is_sum = in->op == OP_ADD || in->op == OP_SUB, shifts = in->op == OP_SHL || in->op == OP_SAR;
  bool has_count = b.kind == SOURCE_NARROW || (b.kind == SOURCE_CONSTANT && !b.limm->items);
  if (!takes_two_words(t, in) || !has_two_words(t, a, bits_needed(in)) ||
      !(shifts ? has_count : has_two_words(t, b, bits_needed(in))))
    return is_sum && in->bit > 32 && !is_pair(t, in->dest) && inline_sum(t, in, a, b);
  if (in->op >= OP_MUL)
    in_runtime(t, in, a, b);
  else if ((is_sum || in->op <= OP_AND) && !is_overwritten(in, a) && !is_overwritten(in, b))
    on_pairs(t, in, a, b);
  else
    return false;
  set_two_words(t, in);
  return true;
}

bool inline_constant(Translator *t, const Instruction *in) {
  if (!takes_two_words(t, in))
    return false;
  gen_constant(t, in->dest, digit_of(in, 0), 32);
  gen_constant(t, T0, digit_of(in, 1), in->bit - 32);
  set_two_words(t, in);
  return true;
}

bool inline_order(Translator *t, const Instruction *in, Source a, Source b) {
  int need = bits_needed(in);
  bool tests = in->op >= OP_TSTZ;
  if ((need < 32 && !tests) || !has_two_words(t, a, need) || !has_two_words(t, b, need))
    return false;
  int a_low = low_word(t, a, need, T0), b_low = low_word(t, b, need, T1);
  GEN(t, tests ? N_AND : N_SUB, T2, a_low, b_low, .detail = TAGS);
  high_word(t, a, need, a_low, T0);
  high_word(t, b, need, b_low, T1);
  if (tests) {
    GEN(t, N_AND, T0, T0, T1, .detail = TAGS);
    GEN(t, N_OR, T0, T0, T2);
    return true;
  }
  Mark known = new_mark(t), differ = new_mark(t);
  gen_branch(t, OSE_COND_NE, T0, T1, differ, UNLIKELY);
  gen_move(t, T0, T2);
  gen_branch_on(t, OSE_COND_EQ, T2, 0, T1, known, UNLIKELY);
  GEN(t, N_SLTU, T0, low_word(t, a, need, T0), T2, .detail = true); // a borrow makes it larger
  GEN(t, N_ORI, T0, T0, .imm = 1);
  GEN(t, N_JUMP, .imm = known);
  place_mark(t, differ);
  GEN(t, N_SLT, T0, T0, T1, .detail = true);
  GEN(t, N_ORI, T0, T0, .imm = 1);
  place_mark(t, known);
  return true;
}
