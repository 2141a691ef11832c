// The wide operations that are short enough to need no gate: those on pairs, and sums of a few
// digits whose widths are certain.
#include "translate/wide.h"

enum { LONGEST_SUM = 32, ROOM_FOR_SUMS = CODE_WORDS / 2 }; // digits, and words of code

static int needed(const Instruction *in) {
  return in->op >= OP_CMPE ? in->a_bit : in->prefixes & PREFIX_1 ? 1 : in->bit;
}

static int32_t digit_of(const Instruction *limm, guint index) {
  if (limm->items)
    return g_array_index(limm->items, int32_t, index);
  return index ? limm->value >> 31 : limm->value;
}

static bool has_two_words(Source source, int need) {
  if (source.kind == SOURCE_CONSTANT)
    return source.limm->bit >= need && source.limm->bit <= 64;
  return source.kind == SOURCE_PAIR ? need <= 64 : source.kind == SOURCE_NARROW && need <= 32;
}

// A pair's low word has the tag 32 or 0, which its user checks.
static int low_word(Translator *t, Source source, int need, int scratch) {
  if (source.kind != SOURCE_CONSTANT)
    return source.kind == SOURCE_PAIR ? source.number : widened(t, source.number, need, scratch);
  gen_constant(t, scratch, digit_of(source.limm, 0), 32);
  return scratch;
}

// If 64 bits are needed, the user checks for the tag 32.
static void high_word(Translator *t, Source source, int need, int low, int dest) {
  if (source.kind == SOURCE_CONSTANT) {
    gen_constant(t, dest, digit_of(source.limm, 1), 32);
  } else if (source.kind == SOURCE_NARROW) {
    GEN(t, N_SRAI, dest, low, .imm = 31);
  } else {
    gen_move(t, dest, EXTRA(source.number));
    if (need < 64 && source.width != 64)
      GEN(t, N_OR, dest, dest, dest, .detail = need > 32 ? CHECKS(need - 32, TAGS | PROBE) : 0);
  }
}

// Leaves T0 op T1 in T0, with the tag `bit`.
static void finish_top(Translator *t, const Instruction *in, NativeOp op, int second, int bit) {
  bool wraps = in->prefixes & PREFIX_0;
  if (!wraps || bit == 32) {
    GEN(t, op, T0, T0, second, .detail = CHECKS(bit, wraps ? TAGS : TAGS | RANGE));
    return;
  }
  GEN(t, op, T0, T0, second, .detail = TAGS);
  gen_cut(t, T0, T0, bit, true);
  GEN(t, N_OR, T0, T0, T0, .detail = CHECKS(bit, 0));
}

// Adds T1 and the carry in T2 to T0, or subtracts them. Only the whole may overflow.
static void sum_top(Translator *t, const Instruction *in, int bit) {
  NativeOp op = in->op == OP_ADD ? N_ADD : N_SUB;
  GEN(t, N_ADD, T2, T1, T2, .detail = TAGS);
  if (!(in->prefixes & PREFIX_0)) {
    Mark joined = new_mark(t);
    gen_branch(t, OSE_COND_GE, T2, T1, joined, LIKELY);
    GEN(t, op, T0, T0, T1, .detail = TAGS | RANGE);
    gen_constant(t, T2, 1, 32);
    place_mark(t, joined);
  }
  finish_top(t, in, op, T2, bit);
}

static void on_pairs(Translator *t, const Instruction *in, Source a, Source b) {
  static const NativeOp forms[] = {
      [OP_OR] = N_OR, [OP_XOR] = N_XOR, [OP_AND] = N_AND, [OP_ADD] = N_ADD, [OP_SUB] = N_SUB};
  int need = needed(in), a_low = low_word(t, a, need, T0), b_low = low_word(t, b, need, T1);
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
  gen_move(t, EXTRA(in->dest), T0);
}

static bool has_digits(Source source, const Instruction *in) {
  return source.kind == SOURCE_MEMORY && source.width >= needed(in) &&
         digits_for(source.width) == digits_for(in->bit);
}

// As add_digits in the runtime. The destination's own row holds the pointer meanwhile.
static bool sum_in_memory(Translator *t, const Instruction *in, Source a, Source b) {
  const int *offset = t->wide.layout.offset;
  int last = 4 * digits_for(in->bit) - 4, base = in->dest;
  int from = offset[in->a], other = offset[in->b], to = offset[in->dest];
  if (last >= 4 * LONGEST_SUM || t->words->len > ROOM_FOR_SUMS || home_of(base) != base ||
      !has_digits(a, in) || !has_digits(b, in) ||
      !native_fits((Native){N_LW, .imm = MAX(MAX(from, other), to) + last}))
    return false;
  GEN(t, N_LW, base, TABLE, .imm = WIDE_POINTER);
  GEN(t, N_LW, T1, base, .imm = other);
  for (int at = 0; at < last; at += 4) {
    Mark combined = new_mark(t);
    if (at)
      GEN(t, N_ADD, T1, T1, T2);
    GEN(t, N_LW, T0, base, .imm = from + at);
    if (at)
      gen_branch(t, OSE_COND_LTU, T1, T2, combined, UNLIKELY);
    if (in->op == OP_ADD)
      GEN(t, N_ADD, T0, T0, T1);
    GEN(t, N_SLTU, T2, T0, T1);
    if (in->op == OP_SUB)
      GEN(t, N_SUB, T0, T0, T1);
    place_mark(t, combined);
    GEN(t, N_LW, T1, base, .imm = other + at + 4);
    GEN(t, N_SW, .a = base, .b = T0, .imm = to + at);
  }
  GEN(t, N_LW, T0, base, .imm = from + last);
  sum_top(t, in, in->bit - 8 * last);
  GEN(t, N_SW, .a = base, .b = T0, .imm = to + last);
  gen_constant(t, base, in->bit, 0);
  return true;
}

bool inline_arithmetic(Translator *t, const Instruction *in, Source a, Source b) {
  bool is_sum = in->op == OP_ADD || in->op == OP_SUB;
  if (!is_pair(t, in->dest))
    return is_sum && in->bit > 32 && sum_in_memory(t, in, a, b);
  if (!(is_sum || in->op <= OP_AND) || !has_two_words(a, needed(in)) ||
      !has_two_words(b, needed(in)))
    return false;
  on_pairs(t, in, a, b);
  return true;
}

bool inline_constant(Translator *t, const Instruction *in) {
  if (!is_pair(t, in->dest))
    return false;
  gen_constant(t, in->dest, digit_of(in, 0), 32);
  gen_constant(t, T0, digit_of(in, 1), in->bit - 32);
  gen_move(t, EXTRA(in->dest), T0);
  return true;
}

bool inline_order(Translator *t, const Instruction *in, Source a, Source b) {
  int need = needed(in);
  if (in->op >= OP_TSTZ || need < 32 || !has_two_words(a, need) || !has_two_words(b, need))
    return false;
  Mark known = new_mark(t);
  int a_low = low_word(t, a, need, T0), b_low = low_word(t, b, need, T1);
  GEN(t, N_SUB, T2, a_low, b_low, .detail = TAGS);
  high_word(t, a, need, a_low, T0);
  high_word(t, b, need, b_low, T1);
  Mark differ = new_mark(t);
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
