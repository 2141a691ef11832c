#include "back/translate/analysis/widths.h"

#include "machines/services/call.h"
#include "program/effects.h"
#include "program/opcode.h"
#include "target/runtime/wide.h"
#include <string.h>

enum { UNREACHED = 0, MOST_PASSES = 16 };
enum { DIGITS_OF_FLOAT = 3 }; // scratch space must hold an F register

WideLayout wide_layout(const Program *program) {
  WideLayout layout = {.end = WIDE_HEADER_BYTES, .most_digits = DIGITS_OF_FLOAT};
  uint64_t not_pairs = ~UINT64_C(0) << WIDE_PAIR_ROWS;
  for (int i = 0; program->has_wide && i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    int bit = integer_width_written(in);
    if (in->op != OP_ENTER && in->op != OP_LEAVE)
      layout.most_digits =
          MAX(layout.most_digits, digits_for(MAX(in->bit, MAX(in->a_bit, in->b_bit))));
    if (bit < 0)
      continue;
    layout.widest[in->dest] = MAX(layout.widest[in->dest], bit);
    layout.wide |= (uint64_t)(bit > 32) << in->dest;
    not_pairs |= (uint64_t)(bit <= 32 || bit > 64) << in->dest;
  }
  layout.pairs = layout.wide & ~not_pairs;
  while (__builtin_popcountll(layout.pairs) > MOST_PAIRS)
    layout.pairs &= layout.pairs - 1;
  for (int digits = 2; layout.wide && digits <= MOST_DIGITS; digits++) // the short ones stay near
    for (int number = 0; number < REGISTER_COUNT; number++)
      if (digits_for(layout.widest[number]) == digits) {
        layout.offset[number] = layout.end;
        layout.end += 4 * digits;
      }
  return layout;
}

typedef struct {
  uint16_t of[REGISTER_COUNT];
} Widths;

typedef struct {
  const Program *program;
  const WideLayout *layout;
  Widths *at_label, by_pointer; // what jumps bring
  bool p2f_is_the_system, changed;
} Flow;

static uint16_t either(uint16_t one, uint16_t other) {
  return one == UNREACHED || one == other ? other : other == UNREACHED ? one : WIDTH_VARIES;
}

static bool join(Widths *into, const Widths *more) {
  Widths old = *into;
  for (int i = 0; i < REGISTER_COUNT; i++)
    into->of[i] = either(into->of[i], more->of[i]);
  return memcmp(&old, into, sizeof old) != 0;
}

// A system call comes back to the label that was just put into P30.
static Widths *destination_of(Flow *flow, int index) {
  const Instruction *in = program_at(flow->program, index);
  if (in->op == OP_PLIMM)
    return &flow->at_label[in->label];
  bool has_return = index > 0 && in[-1].op == OP_PLIMM && in[-1].dest == P30 &&
                    !is_conditional(flow->program, index - 1);
  return has_return && in->pointer == P2F && flow->p2f_is_the_system ? &flow->at_label[in[-1].label]
                                                                     : &flow->by_pointer;
}

static void follow(Flow *flow, int index, Widths *now) {
  const Instruction *in = program_at(flow->program, index);
  Widths before = *now;
  int bit = integer_width_written(in);
  if (bit >= 0)
    now->of[in->dest] = MAX(bit, WIDTH_NARROW);
  for (int i = 0; in->op == OP_LEAVE && i < in->frame.integers; i++)
    now->of[i] = in->bit > 32 && flow->layout->wide >> i & 1 ? WIDTH_VARIES : WIDTH_NARROW;
  if (in->op == OP_LB)
    join(now, &flow->at_label[in->label]);
  if (in->op == OP_LB && in->opt)
    join(now, &flow->by_pointer);
  if (is_jump(in)) {
    for (int i = R30; in->op == OP_PCP && i < R30 + MOST_RESULTS; i++)
      now->of[i] = either(now->of[i], WIDTH_NARROW);
    flow->changed |= join(destination_of(flow, index), now);
    *now = (Widths){0};
  }
  if (is_conditional(flow->program, index))
    join(now, &before);
}

static void pass(Flow *flow, SourceWidths *sources) {
  Widths now;
  for (int i = 0; i < REGISTER_COUNT; i++)
    now.of[i] = WIDTH_NARROW;
  flow->changed = false;
  for (int i = 0; i < program_length(flow->program); i++) {
    const Instruction *in = program_at(flow->program, i);
    sources[i] = (SourceWidths){MAX(now.of[in->a], WIDTH_NARROW), MAX(now.of[in->b], WIDTH_NARROW)};
    follow(flow, i, &now);
  }
}

SourceWidths *source_widths(const Program *program, const WideLayout *layout) {
  SourceWidths *sources = g_new(SourceWidths, program_length(program));
  g_autofree Widths *at_label = g_new0(Widths, program->label_count);
  Flow flow = {program, layout, at_label, .p2f_is_the_system = true, .changed = true};
  for (int i = 0; i < program_length(program); i++)
    flow.p2f_is_the_system &= !(registers_written(program_at(program, i)).pointers >> P2F & 1);
  for (int passes = 0; flow.changed && passes < MOST_PASSES; passes++)
    pass(&flow, sources);
  for (int i = 0; flow.changed && i < program_length(program); i++) { // it did not settle
    const Instruction *in = program_at(program, i);
    sources[i] = (SourceWidths){layout->wide >> in->a & 1 ? WIDTH_VARIES : WIDTH_NARROW,
                                layout->wide >> in->b & 1 ? WIDTH_VARIES : WIDTH_NARROW};
  }
  return sources;
}
