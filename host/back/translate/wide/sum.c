#include "back/translate/wide/sum.h"

#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "back/translate/wide/gate.h"

// In digits, and in words of code
enum { LONGEST_UNROLLED = 32, DIGITS_PER_ITERATION = 16, ROOM_FOR_SUMS = CODE_WORDS / 2 };

// Where an operand's digits are. A register's own row holds the pointer meanwhile.
typedef struct {
  int row, offset;
} Digits;

typedef struct {
  Opcode op;
  Digits a, b, to;
} Sum;

void finish_top(Translator *t, const Instruction *in, NativeOp op, int second, int bit) {
  bool wraps = in->prefixes & PREFIX_0;
  if (!wraps || bit == 32) {
    GEN(t, op, T0, T0, second, .detail = CHECKS(bit, wraps ? TAGS : TAGS | RANGE));
    if (bit == 32 || !t->program->has_stops)
      return;
    GEN(t, N_OR, T0, T0, T0, .detail = CHECKS(32, 0)); // the debugger may take the check out
  } else {
    GEN(t, op, T0, T0, second, .detail = TAGS);
  }
  gen_cut(t, T0, T0, bit, true);
  GEN(t, N_OR, T0, T0, T0, .detail = CHECKS(bit, 0));
}

void sum_top(Translator *t, const Instruction *in, int bit) {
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

static bool has_digits(Source source, const Instruction *in) {
  return source.kind == SOURCE_MEMORY && source.width >= bits_needed(in) &&
         digits_for(source.width) == digits_for(in->bit) &&
         row_of_r(source.number) == source.number;
}

static bool is_near(int offset, int reach) {
  return native_fits((Native){N_LW, .imm = offset}) &&
         native_fits((Native){N_LW, .imm = offset + reach});
}

// As add_digits in the runtime. It takes b's digit in T1 and the carry in T2, and leaves the next.
static void add_digit(Translator *t, const Sum *sum, int at, bool has_carry) {
  Mark combined = new_mark(t);
  if (has_carry)
    GEN(t, N_ADD, T1, T1, T2);
  GEN(t, N_LW, T0, sum->a.row, .imm = sum->a.offset + at);
  if (has_carry)
    gen_branch(t, OSE_COND_LTU, T1, T2, combined, UNLIKELY);
  if (sum->op == OP_ADD)
    GEN(t, N_ADD, T0, T0, T1);
  GEN(t, N_SLTU, T2, T0, T1);
  if (sum->op == OP_SUB)
    GEN(t, N_SUB, T0, T0, T1);
  place_mark(t, combined);
  GEN(t, N_LW, T1, sum->b.row, .imm = sum->b.offset + at + 4);
  GEN(t, N_SW, .a = sum->to.row, .b = T0, .imm = sum->to.offset + at);
}

static void add_iterations(Translator *t, const Sum *sum, int iterations) {
  Mark again = new_mark(t);
  GEN(t, N_ADVANCEI, T0, sum->to.row, .imm = 4 * DIGITS_PER_ITERATION * iterations);
  gen_move(t, EXTRA(WIDE_ROW_RETURN), T0);
  gen_constant(t, T2, 0, 32);
  place_mark(t, again);
  for (int i = 0; i < DIGITS_PER_ITERATION; i++)
    add_digit(t, sum, 4 * i, true);
  gen_move(t, T0, EXTRA(WIDE_ROW_RETURN));
  GEN(t, N_ADVANCEI, sum->to.row, sum->to.row, .imm = 4 * DIGITS_PER_ITERATION);
  if (sum->a.row != sum->to.row)
    GEN(t, N_ADVANCEI, sum->a.row, sum->a.row, .imm = 4 * DIGITS_PER_ITERATION);
  if (sum->b.row != sum->to.row && sum->b.row != sum->a.row)
    GEN(t, N_ADVANCEI, sum->b.row, sum->b.row, .imm = 4 * DIGITS_PER_ITERATION);
  gen_branch(t, OSE_COND_NE, sum->to.row, T0, again, LIKELY);
}

static void advance(Translator *t, int dest, int from, int distance) {
  Native word = {N_ADVANCEI, dest, from, .imm = distance};
  if (!native_fits(word)) {
    gen_constant(t, T0, distance, 32);
    word = (Native){N_ADVANCE, dest, from, .b = T0};
  }
  if (distance)
    gen(t, word);
}

// `origin` is the offset that the destination's row points to.
static Digits digits_of(Translator *t, int number, int dest, int origin, int reach) {
  int distance = t->wide.layout.offset[number] - origin;
  if (is_near(distance, reach))
    return (Digits){dest, distance};
  advance(t, number, dest, distance);
  return (Digits){number, 0};
}

bool inline_sum(Translator *t, const Instruction *in, Source a, Source b) {
  const int *offset = t->wide.layout.offset;
  int digits = digits_for(in->bit), dest = in->dest;
  if (t->words->len > ROOM_FOR_SUMS || row_of_r(dest) != dest || !has_digits(a, in) ||
      !has_digits(b, in))
    return false;
  int iterations = digits > LONGEST_UNROLLED ? (digits - 1) / DIGITS_PER_ITERATION : 0;
  int last = 4 * (digits - 1 - DIGITS_PER_ITERATION * iterations),
      reach = iterations ? 4 * DIGITS_PER_ITERATION : last;
  int origin =
      is_near(MAX(MAX(offset[in->a], offset[in->b]), offset[dest]), reach) ? 0 : offset[dest];
  GEN(t, N_LW, dest, OWN_TABLE, .imm = WIDE_POINTER);
  advance(t, dest, dest, origin);
  Sum sum = {in->op, digits_of(t, in->a, dest, origin, reach), .to = {dest, offset[dest] - origin}};
  sum.b = in->b == in->a ? sum.a : digits_of(t, in->b, dest, origin, reach);
  GEN(t, N_LW, T1, sum.b.row, .imm = sum.b.offset);
  if (iterations)
    add_iterations(t, &sum, iterations);
  for (int at = 0; at < last; at += 4)
    add_digit(t, &sum, at, at || iterations);
  GEN(t, N_LW, T0, sum.a.row, .imm = sum.a.offset + last);
  if (sum.a.row != dest)
    gen_constant(t, in->a, a.width, 0);
  if (sum.b.row != dest)
    gen_constant(t, in->b, b.width, 0);
  sum_top(t, in, in->bit - 32 * (digits - 1));
  GEN(t, N_SW, .a = dest, .b = T0, .imm = sum.to.offset + last);
  gen_constant(t, dest, in->bit, 0);
  return true;
}
