// Constants, operations and comparisons, on integers and floats.
#include "ose/frontend/decoder.h"

enum { REVERSED_SUB = 0x17, FLOAT_BITS = 64 };

static void touch_copy(Decoder *d, int dest, Value source) {
  if (source.is_register)
    touch(d, BANK_R, source.number);
  touch(d, BANK_R, dest);
}

void decode_copy(Decoder *d) {
  Value first = read_value(d, SHORT_PLAIN);
  int target = read_target(d);
  Repeat repeat = take_repeat(d);
  for (int n = 0; n < repeat.count; n++) {
    Value source = first;
    if (source.is_register && repeat.steps_sources)
      source.number = stepped(d, source.number, n);
    int dest = stepped(d, target, n);
    expand_load(d, width_or(source.width, 32), dest, source);
    touch_copy(d, dest, source);
  }
  touch_copy(d, target, first);
}

static void touch_operation(Decoder *d, Bank bank, const Instruction *operation) {
  touch_unless_3f(d, bank, operation->a);
  touch_unless_3f(d, bank, operation->b);
  touch(d, bank, operation->dest);
}

// Completes an operation whose sources have been read. `preamble`, if any, precedes every round.
static void expand_rounds(Decoder *d, Bank bank, Instruction read, const Instruction *preamble) {
  bool has_target = take(&d->flag_d), swaps = take(&d->flag_4);
  read.dest = has_target ? read_target(d) : read.a;
  Repeat repeat = take_repeat(d);
  Instruction first = read;
  for (int n = 0; n < repeat.count; n++) {
    bool steps_a = !has_target || (repeat.steps_sources && read.a != R3F);
    bool steps_b = repeat.steps_sources && read.b != R3F;
    int a = stepped(d, read.a, steps_a ? n : 0), b = stepped(d, read.b, steps_b ? n : 0);
    Instruction round = {read.op, .bit = read.bit, .dest = stepped(d, read.dest, n),
                         .a = swaps ? b : a, .b = swaps ? a : b};
    if (preamble)
      expand(d, *preamble);
    expand(d, round);
    touch_operation(d, bank, &round);
    if (n == 0)
      first = round;
  }
  touch_operation(d, bank, &first);
}

void decode_operation(Decoder *d, uint32_t opcode) {
  static const ShortValues rows[] = {SHORT_OR,  SHORT_ADD, SHORT_AND, SHORT_SBX,
                                     SHORT_ADD, SHORT_SUB, SHORT_MUL, SHORT_PLAIN,
                                     SHORT_SUB, SHORT_SUB, SHORT_MUL, SHORT_MUL};
  int a = read_source(d, BANK_R);
  Value b = read_value(d, rows[opcode - OP_OR]);
  int bit = width_or(b.width, width_or(MIN(d->width[a], known_width(d, b)), 32));
  d->flag_4 ^= opcode == REVERSED_SUB;
  Instruction operation = {opcode == REVERSED_SUB ? OP_SUB : opcode, .bit = bit, .a = a,
                           .b = b.is_register ? b.number : R3F};
  Instruction load = {OP_LIMM, .bit = bit, .dest = R3F, .value = b.number};
  expand_rounds(d, BANK_R, operation, b.is_register ? NULL : &load);
}

void decode_multiply_add(Decoder *d) {
  if (d->flag_4 || d->flag_d)
    fault(d, "multiply-add takes no prefix");
  int32_t multiplier = read_constant(d, SHORT_MULTIPLIER);
  if (multiplier >= -4 && multiplier <= 1)
    multiplier = d->recent[BANK_MULTIPLIER][multiplier + 4];
  int source = read_source(d, BANK_R);
  Value addend = read_value(d, SHORT_ADD);
  int target = read_target(d);
  expand_load(d, 32, R3F, constant(multiplier));
  expand_operation(d, OP_MUL, 32, R3E, source, R3F);
  int added = expand_value(d, 32, R3F, addend);
  expand_operation(d, OP_ADD, 32, target, R3E, added);
  touch(d, BANK_MULTIPLIER, multiplier);
  touch(d, BANK_R, source);
  touch_unless_3f(d, BANK_R, added);
  touch(d, BANK_R, target);
}

static void finish_comparison(Decoder *d, Bank bank, Instruction comparison) {
  bool has_target = take(&d->flag_d), has_distance = take(&d->flag_4);
  comparison.dest = has_target ? read_target(d) : R3F;
  comparison.bit = has_target ? 32 : 1;
  expand(d, comparison);
  touch(d, bank, comparison.a);
  touch_unless_3f(d, bank, comparison.b);
  touch_unless_3f(d, BANK_R, comparison.dest);
  if (!has_target)
    expand_branch(d, has_distance ? read_signed(d) : 1);
}

void decode_comparison(Decoder *d, Opcode op) {
  int a = read_source(d, BANK_R);
  Value value = read_value(d, SHORT_PLAIN);
  int bit = width_or(value.width, width_or(d->width[a], 32));
  int b = expand_value(d, bit, R3F, value);
  finish_comparison(d, BANK_R, (Instruction){op, .a_bit = bit, .a = a, .b = b});
}

static void expand_real(Decoder *d, int dest, double real) {
  expand(d, (Instruction){OP_FLIMM, .bit = FLOAT_BITS, .dest = dest, .real = real});
}

void decode_float_constant(Decoder *d) {
  double real = 0;
  if (read_float(d, &real) != R3F)
    fault(d, "a register stands where a float constant must");
  int target = read_target(d);
  for (int n = 0, count = take_repeat(d).count; n < count; n++) {
    int dest = stepped(d, target, n);
    expand_real(d, dest, real);
    touch(d, BANK_F, dest);
  }
  touch(d, BANK_F, target);
}

static Instruction read_float_sources(Decoder *d, Opcode op) {
  double real = 0;
  int a = read_source(d, BANK_F), b = read_float(d, &real);
  if (b == R3F)
    expand_real(d, b, real);
  return (Instruction){op, .a = a, .b = b};
}

void decode_float_operation(Decoder *d, Opcode op) {
  Instruction operation = read_float_sources(d, op);
  operation.bit = FLOAT_BITS;
  expand_rounds(d, BANK_F, operation, NULL);
}

void decode_float_comparison(Decoder *d, Opcode op) {
  Instruction comparison = read_float_sources(d, op);
  comparison.a_bit = FLOAT_BITS;
  finish_comparison(d, BANK_F, comparison);
}
