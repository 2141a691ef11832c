// Scenes of integer arithmetic and comparison.
#include "tests/random/generator.h"

void set_within_invariant(Generator *g, int dest) {
  IntegerFact always = g->invariant.integers[dest];
  int bit = between(g, always.tag.low, 32);
  Range range = within(always.value, width_range(bit)) ? always.value : width_range(bit);
  put_constant(g, bit, dest, edgy_value(g, range));
}

void add_to_checksum(Generator *g, int source) {
  if (one_in(g, 4)) {
    put_constant(g, 32, SCRATCH, 0x01000193);
    put_operation(g, OP_MUL, PREFIX_0, 32, CHECKSUM, CHECKSUM, SCRATCH);
  }
  put_operation(g, one_in(g, 2) ? OP_ADD : OP_XOR, PREFIX_0 | PREFIX_1, 32, CHECKSUM, CHECKSUM,
                source);
}

bool scene_checksum(Generator *g, int variant) {
  int source = variant % 4 ? any_source(g) : R3F;
  if (g->facts.integers[source].tag.low == 0)
    return false;
  add_to_checksum(g, source);
  return true;
}

bool scene_constant(Generator *g, int variant) {
  int bit = any_width(g);
  return put_perhaps(g, (Instruction){OP_LIMM, .bit = bit,
                                      .dest = variant % 4 ? any_destination(g) : R3F,
                                      .value = edgy_value(g, width_range(bit))});
}

// Often the widest that the sources allow, since a tag is likeliest to be misjudged there.
static int width_for(Generator *g, int a, int b) {
  int widest = MIN(g->facts.integers[a].tag.low, g->facts.integers[b].tag.low);
  return widest && one_in(g, 2) ? widest : any_width(g);
}

Instruction any_operation(Generator *g, int variant) {
  static const Opcode ops[] = {OP_OR,  OP_XOR, OP_AND, OP_SBX, OP_ADD, OP_ADD, OP_SUB,
                               OP_SUB, OP_MUL, OP_SHL, OP_SAR, OP_DIV, OP_MOD};
  static const uint32_t prefixes[] = {0, 0, 0, PREFIX_0, PREFIX_0, PREFIX_1, PREFIX_0 | PREFIX_1};
  Instruction operation = {.op = ops[variant % G_N_ELEMENTS(ops)],
                           .prefixes = prefixes[variant % G_N_ELEMENTS(prefixes)]};
  operation.a = any_source(g);
  operation.b = any_source(g);
  operation.dest = any_destination(g);
  operation.bit = width_for(g, operation.a, operation.b);
  if (operation.op == OP_SBX) {
    operation.a = operation.a == R3F ? operation.dest : operation.a;
    operation.b = R3F;
  }
  return operation;
}

Instruction any_comparison(Generator *g, int variant) {
  Instruction comparison = {.op = OP_CMPE + variant % 8};
  comparison.a = any_source(g);
  comparison.b = any_source(g);
  comparison.dest = one_in(g, 2) ? R3F : any_destination(g);
  comparison.bit = any_width(g);
  comparison.a_bit = width_for(g, comparison.a, comparison.b);
  return comparison;
}

// Makes one source a constant in R3F, as compilers do. `bit` is the width that it needs.
static bool use_constant(Generator *g, Instruction *instruction, int bit) {
  Opcode op = instruction->op;
  bool second = op == OP_SBX || !one_in(g, 4);
  bool is_count = second && (op == OP_SBX || op == OP_SHL || op == OP_SAR);
  *(second ? &instruction->b : &instruction->a) = R3F;
  Instruction constant = {OP_LIMM, .dest = R3F, .bit = one_in(g, 2) ? bit : any_width(g)};
  Range range = width_range(between(g, 1, constant.bit));
  constant.value = is_count && !one_in(g, 8) ? between(g, 0, bit + 1) : edgy_value(g, range);
  return put_perhaps(g, constant);
}

bool scene_arithmetic(Generator *g, int variant) {
  Instruction operation = any_operation(g, variant);
  return (variant % 2 || use_constant(g, &operation, operation.bit)) && put_perhaps(g, operation);
}

bool scene_comparison(Generator *g, int variant) {
  Instruction comparison = any_comparison(g, variant);
  return (variant % 3 == 0 || use_constant(g, &comparison, comparison.a_bit)) &&
         put_perhaps(g, comparison);
}

// Word instructions among the others. No CND may come before one.
bool scene_word(Generator *g, int variant) {
  Instruction in = any_word_operation(g);
  in.a = any_source(g);
  in.dest = one_in(g, 2) ? SCRATCH : any_destination(g);
  if (word_takes_constant(in.op))
    in.constant = (int32_t)edgy_value(g, width_range(any_width(g)));
  else if (word_takes_b(in.op))
    in.b = any_source(g);
  if (in.b == R3F && variant % 2)
    put_constant(g, 32, R3F, edgy_value(g, width_range(any_width(g))));
  if (in.op == OP_WINDEX || !put(g, in))
    return false;
  add_to_checksum(g, in.dest);
  return true;
}

// With both sources known, a result can lie right at the limit of its width.
bool scene_edge_arithmetic(Generator *g, int variant) {
  Instruction instruction = variant % 5 ? any_operation(g, variant) : any_comparison(g, variant);
  int bit = variant % 5 ? instruction.bit : instruction.a_bit;
  instruction.a = VICTIM;
  instruction.dest = SCRATCH;
  int tag = one_in(g, 2) ? bit : any_width(g);
  put_constant(g, tag, VICTIM, edgy_value(g, width_range(tag)));
  if (variant % 3 == 0 && instruction.op != OP_SBX) {
    instruction.b = SCRATCH;
    put_constant(g, tag, SCRATCH, edgy_value(g, width_range(tag)));
  } else if (!use_constant(g, &instruction, bit)) {
    return false;
  }
  if (!put(g, instruction))
    return false;
  put_operation(g, OP_ADD, PREFIX_0 | PREFIX_1, 32, CHECKSUM, CHECKSUM, SCRATCH);
  return true;
}

// The facts cannot tell that a divisor is not zero, so the program tests it.
bool scene_guarded_division(Generator *g, int variant) {
  int dividend = any_destination(g), divisor = any_destination(g), bit = any_width(g);
  int tag = g->facts.integers[divisor].tag.low;
  put_constant(g, 32, SCRATCH, 0);
  put(g, (Instruction){OP_TSTNZ, .bit = 1, .a_bit = tag, .dest = R3F, .a = divisor, .b = divisor});
  put(g, (Instruction){OP_CND, .a = R3F});
  gen_emit(g, (Instruction){variant % 2 ? OP_DIV : OP_MOD, PREFIX_0 | PREFIX_1, .bit = bit,
                            .dest = SCRATCH, .a = dividend, .b = divisor});
  g->facts.integers[SCRATCH] = (IntegerFact){width_range(bit), {bit, 32}};
  return put_operation(g, OP_ADD, PREFIX_0 | PREFIX_1, 32, CHECKSUM, CHECKSUM, SCRATCH);
}

static bool scene_condition(Generator *g, int variant) {
  Scene *compare = g->uses_floats && variant % 7 == 0 ? scene_float_comparison : scene_comparison;
  return (variant % 5 == 0 || compare(g, variant)) && put(g, (Instruction){OP_CND, .a = g->latest});
}

void put_condition(Generator *g) {
  if (!attempt(g, scene_condition))
    put(g, (Instruction){OP_CND, .a = CHECKSUM});
}
