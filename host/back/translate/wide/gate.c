#include "back/translate/wide/gate.h"

#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "program/fast.h"
#include "program/opcode.h"

// Scratch space has so many digits beyond the longest number.
enum { SPARE_DIGITS = 4 };

Source source_of(const Translator *t, const Instruction *in, bool is_second) {
  int number = is_second ? in->b : in->a;
  int width = is_second ? t->wide.sources[t->at].b : t->wide.sources[t->at].a;
  if (number == R3F && t->wide.constant_for == t->at)
    return (Source){SOURCE_CONSTANT, number, width, program_at(t->program, t->at - 1)};
  return (Source){.kind = is_pair(t, number)      ? SOURCE_PAIR
                          : width == WIDTH_NARROW ? SOURCE_NARROW
                                                  : SOURCE_MEMORY,
                  .number = number,
                  .width = width};
}

int scratch_at(const Translator *t, int which) {
  return t->wide.layout.end + which * (t->wide.layout.most_digits + SPARE_DIGITS);
}

void start_wide(Translator *t) {
  if (!t->program->has_wide)
    return;
  t->wide.layout = wide_layout(t->program);
  t->wide.sources = source_widths(t->program, &t->wide.layout);
  t->wide.frames = g_array_new(false, false, sizeof(WideFrame));
  t->wide.constant_for = NO_INSTRUCTION;
  // The result's scratch space is twice as long as the others.
  t->wide.words = g_array_set_size(g_array_new(false, true, sizeof(int32_t)),
                                   scratch_at(t, WIDE_SCRATCH_RESULT + 8) / 4);
  for (int which = WIDE_SCRATCH_A; which <= WIDE_SCRATCH_RESULT; which += 4)
    g_array_index(t->wide.words, int32_t, which / 4) = scratch_at(t, which);
  t->at = NO_INSTRUCTION;
  gen_constant(t, T0, 0, 0);
  for (int number = 0; number < WIDE_PAIR_ROWS; number++)
    if (is_pair(t, number))
      gen_move(t, EXTRA(number), T0);
}

void wide_translation_clear(WideTranslation *wide) {
  g_free(wide->sources);
  g_clear_pointer(&wide->frames, g_array_unref);
  g_clear_pointer(&wide->words, g_array_unref);
}

void gen_digits_pointer(Translator *t, int dest, int offset, int scratch) {
  GEN(t, N_LW, dest, OWN_TABLE, .imm = WIDE_POINTER);
  gen_constant(t, scratch, offset, 32);
  GEN(t, N_ADVANCE, .dest = dest, .a = dest, .b = scratch);
}

void gen_width(Translator *t, int number) {
  if (is_pair(t, number)) {
    gen_move(t, T1, EXTRA(number));
    GEN(t, N_GET_TAG, T0, number);
    GEN(t, N_GET_TAG, T1, T1);
    GEN(t, N_ADD, T0, T0, T1);
    return;
  }
  Mark is_narrow = new_mark(t);
  gen_move(t, T1, row_of_r(number));
  GEN(t, N_GET_TAG, T0, T1);
  gen_branch_on(t, OSE_COND_NE, T0, 0, T1, is_narrow, LIKELY);
  GEN(t, N_OR, T0, T1, T1);
  place_mark(t, is_narrow);
}

static void set_row(Translator *t, int row, int32_t value, int tag) {
  gen_constant(t, row < EXTRA(0) ? row : T0, value, tag);
  if (row >= EXTRA(0))
    gen_move(t, row, T0);
}

static void spill_pair(Translator *t, Source pair, int row) {
  int offset = t->wide.layout.offset[pair.number];
  GEN(t, N_LW, T0, OWN_TABLE, .imm = WIDE_POINTER);
  gen_move(t, T1, EXTRA(pair.number));
  GEN(t, N_SW, .a = T0, .b = pair.number, .imm = offset);
  GEN(t, N_SW, .a = T0, .b = T1, .imm = offset + 4);
  if (pair.width != WIDTH_VARIES && pair.width != WIDTH_NARROW) {
    set_row(t, row, pair.width, 0);
    return;
  }
  gen_width(t, pair.number);
  gen_constant(t, T1, 0, 32);
  GEN(t, N_SET_TAG, T0, T0, T1);
  gen_move(t, row, T0);
}

// Puts the description into a row, and returns the offset of the digits.
static int describe(Translator *t, Source source, int row) {
  if (source.kind == SOURCE_CONSTANT && !source.limm->items) {
    set_row(t, row, source.limm->value, 32);
    return 0;
  }
  if (source.kind == SOURCE_CONSTANT) {
    const GArray *digits = source.limm->items;
    source = digits_at(4 * (int)t->wide.words->len, 32 * (int)digits->len);
    g_array_append_vals(t->wide.words, digits->data, digits->len);
  }
  if (source.kind == SOURCE_DIGITS) {
    set_row(t, row, source.width, 0);
    return source.number;
  }
  if (source.number == R3F)
    settle_r3f(t);
  if (source.kind == SOURCE_PAIR)
    spill_pair(t, source, row);
  else
    gen_move(t, row, row_of_r(source.number));
  return source.number < REGISTER_COUNT ? t->wide.layout.offset[source.number] : 0;
}

// A constant is stored without its upper digits, so its width is checked here.
static int loosen(Translator *t, const Source *source, int mode, int bit, int flag) {
  if (!source || source->kind != SOURCE_CONSTANT)
    return mode;
  if (source->limm->bit < bit && !(mode & flag))
    gen_trap(t, OSE_TRAP_BAD_BITS);
  return mode | flag;
}

// With stops, the mode for the debugger's fast mode comes first, and the real one replaces it.
void gen_mode(Translator *t, int dest, int mode) {
  if (!t->program->has_stops) {
    gen_constant(t, dest, mode, 32);
    return;
  }
  const Instruction *in = program_at(t->program, t->at);
  int fast = mode | WIDE_LOOSE_A | WIDE_LOOSE_B, bit = GET(WIDE_WIDTH, mode);
  fast |= opcode_info(in->op)->prefixes & PREFIX_0 ? WIDE_WRAPS : 0;
  if (bit && bit < 32 && !fast_keeps_width(in))
    fast += (int)PUT(WIDE_WIDTH, 32 - bit);
  gen_constant(t, dest, fast, 32);
  Mark marks[] = {new_mark(t), new_mark(t)};
  place_mark(t, marks[0]);
  gen_constant(t, dest, mode, 32);
  place_mark(t, marks[1]);
  g_array_append_vals(t->rom->safe_only, marks, 2);
}

void gen_wide_gate(Translator *t, int mode, int bit, Source a, const Source *b, int result_offset) {
  mode = loosen(t, b, loosen(t, &a, mode, bit, WIDE_LOOSE_A), bit, WIDE_LOOSE_B);
  int a_offset = describe(t, a, EXTRA(WIDE_ROW_A));
  int b_offset = b ? describe(t, *b, EXTRA(WIDE_ROW_B)) : 0;
  gen_mode(t, T0, mode | (int)PUT(WIDE_WIDTH, bit));
  gen_move(t, EXTRA(WIDE_ROW_MODE), T0);
  gen_constant(t, T0, a_offset, 32);
  if (b)
    gen_constant(t, T1, b_offset, 32);
  gen_constant(t, T2, result_offset, 32);
  gen_runtime_call(t, "wide", "wide");
}

void gen_wide_operation(Translator *t, int mode, int bit, Source a, const Source *b, int dest) {
  int offset = bit > 32 ? t->wide.layout.offset[dest] : WIDE_NARROW_RESULT;
  gen_wide_gate(t, mode, bit, a, b, offset);
  if (bit <= 32) {
    narrow(t, dest, T0, bit, FITS);
  } else if (is_pair(t, dest)) {
    GEN(t, N_LW, T1, OWN_TABLE, .imm = WIDE_POINTER);
    GEN(t, N_OR, T0, T0, T0, .detail = CHECKS(bit - 32, 0));
    GEN(t, N_LW, dest, T1, .imm = offset);
    gen_move(t, EXTRA(dest), T0);
  } else {
    set_row(t, row_of_r(dest), bit, 0);
  }
}

static bool reads_wide(const Translator *t, int index) {
  const Instruction *in = program_at(t->program, index);
  SourceWidths widths = t->wide.sources[index];
  uint64_t may_be_wide = t->wide.layout.pairs | (uint64_t)(widths.a != WIDTH_NARROW) << in->a |
                         (uint64_t)(widths.b != WIDTH_NARROW) << in->b;
  return registers_read(in).integers & may_be_wide;
}

bool meets_wide(const Translator *t, int index) {
  if (!t->program->has_wide)
    return false;
  const Instruction *in = program_at(t->program, index);
  return in->op != OP_ENTER && in->op != OP_LEAVE && (has_wide_width(in) || reads_wide(t, index));
}
