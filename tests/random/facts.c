#include "tests/random/facts.h"

#include <stdlib.h>

// A pointer may stray 8 KB from its array, and any element may take 4 bytes.
enum { FARTHEST_INDEX = 2000 };

Range width_range(int bit) {
  int64_t half = bit ? INT64_C(1) << (bit - 1) : 0;
  return (Range){-half, bit ? half - 1 : 0};
}

Range type_range(int type) {
  int bits = type_bits(type);
  return type_is_signed(type) ? width_range(bits) : (Range){0, (INT64_C(1) << bits) - 1};
}

static bool is_exact(Range range) {
  return range.low == range.high;
}

static Range hull(Range a, Range b) {
  return (Range){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static int least_width(Range range) {
  int bit = 1;
  while (!within(range, width_range(bit)))
    bit++;
  return bit;
}

static Range wrapped(Range range, int bit) {
  if (within(range, width_range(bit)))
    return range;
  if (!is_exact(range))
    return width_range(bit);
  return exactly((int64_t)((uint64_t)range.low << (64 - bit)) >> (64 - bit));
}

static int64_t compute(Opcode op, int64_t a, int64_t b) {
  switch (op) {
  case OP_OR: return a | b;
  case OP_XOR: return a ^ b;
  case OP_AND: return a & b;
  case OP_ADD: return a + b;
  case OP_SUB: return a - b;
  case OP_MUL: return a * b;
  case OP_SHL: return a * (INT64_C(1) << CLAMP(b, 0, 32));
  case OP_SAR: return a >> CLAMP(b, 0, 32);
  case OP_DIV: return b ? a / b : 0;
  default: return b ? a % b : 0;
  }
}

static Range exact_result(Opcode op, Range a, Range b) {
  if (op == OP_SBX)
    return is_exact(b) ? wrapped(a, CLAMP(b.low, 1, 32)) : width_range(CLAMP(b.high, 1, 32));
  if (is_exact(a) && is_exact(b))
    return exactly(compute(op, a.low, b.low));
  if (op == OP_AND && (a.low >= 0 || b.low >= 0))
    return (Range){0, MIN(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high)};
  if (op <= OP_AND)
    return width_range(least_width(hull(a, b)));
  if (op == OP_MOD) {
    int64_t most = MAX(llabs(b.low), llabs(b.high));
    return (Range){a.low < 0 ? -most : 0, a.high > 0 ? most : 0};
  }
  // The other operations are monotonic in each source, so their extremes lie at the corners.
  return hull(hull(exactly(compute(op, a.low, b.low)), exactly(compute(op, a.low, b.high))),
              hull(exactly(compute(op, a.high, b.low)), exactly(compute(op, a.high, b.high))));
}

static unsigned write_result(Facts *facts, const Instruction *instruction, Range value) {
  int bit = instruction->bit;
  facts->integers[instruction->dest] = (IntegerFact){wrapped(value, bit), exactly(bit)};
  return instruction->prefixes & PREFIX_0 || within(value, width_range(bit)) ? 0 : RISK_OVERFLOW;
}

static unsigned apply_arithmetic(Facts *facts, const Instruction *instruction) {
  Opcode op = instruction->op;
  IntegerFact a = facts->integers[instruction->a], b = facts->integers[instruction->b];
  bool lenient = instruction->prefixes & PREFIX_1, shifts = op == OP_SHL || op == OP_SAR;
  int64_t a_needs = lenient ? 1 : op == OP_SBX ? MAX(b.value.high, 1) : instruction->bit;
  int64_t b_needs = lenient || shifts || op == OP_SBX ? 1 : instruction->bit;
  unsigned risks = a.tag.low < a_needs || b.tag.low < b_needs ? RISK_TAG : 0;
  if ((shifts && b.value.low < 0) ||
      (op == OP_SBX && !within(b.value, (Range){1, instruction->bit})))
    risks |= RISK_COUNT;
  if ((op == OP_DIV || op == OP_MOD) && within(exactly(0), b.value))
    risks |= RISK_ZERO;
  return risks | write_result(facts, instruction, exact_result(op, a.value, b.value));
}

static unsigned apply_comparison(Facts *facts, const Instruction *instruction) {
  IntegerFact a = facts->integers[instruction->a], b = facts->integers[instruction->b];
  int64_t most = width_range(instruction->a_bit).high;
  unsigned risks = MIN(a.tag.low, b.tag.low) < instruction->a_bit ? RISK_TAG : 0;
  if (instruction->op < OP_TSTZ && instruction->a_bit < 32 &&
      !within(exact_result(OP_SUB, a.value, b.value), (Range){-most, most}))
    risks |= RISK_DIFFERENCE;
  return risks | write_result(facts, instruction, (Range){-1, 0});
}

static unsigned access_risks(const Facts *facts, const Instruction *instruction) {
  PointerFact pointer = facts->pointers[instruction->pointer];
  bool safe =
      pointer.type == instruction->type && within(pointer.index, (Range){0, pointer.count - 1});
  return safe ? 0 : RISK_POINTER;
}

static unsigned apply_load(Facts *facts, const Instruction *instruction) {
  Instruction load = *instruction;
  if (load.prefixes & PREFIX_1)
    load.bit = MIN(load.bit, type_bits(load.type));
  return write_result(facts, &load, type_range(load.type)) | access_risks(facts, &load);
}

// Undefining an element counts as a risk, since a later load would trap.
static unsigned apply_store(const Facts *facts, const Instruction *instruction) {
  IntegerFact source = facts->integers[instruction->a];
  unsigned risks = source.tag.low < instruction->bit ? RISK_TAG : 0;
  if (instruction->prefixes != PREFIX_0 && !within(source.value, type_range(instruction->type)))
    risks |= RISK_OVERFLOW;
  return risks | access_risks(facts, instruction);
}

static unsigned apply_advance(Facts *facts, const Instruction *instruction) {
  IntegerFact offset = facts->integers[instruction->a];
  PointerFact pointer = facts->pointers[instruction->pointer];
  pointer.index = exact_result(OP_ADD, pointer.index, offset.value);
  facts->pointers[instruction->dest] = pointer;
  unsigned risks = offset.tag.low < instruction->bit ? RISK_TAG : 0;
  if (!within(offset.value, width_range(instruction->bit)))
    risks |= RISK_OVERFLOW;
  if (pointer.type != instruction->type ||
      !within(pointer.index, (Range){-FARTHEST_INDEX, FARTHEST_INDEX}))
    risks |= RISK_POINTER;
  return risks;
}

static unsigned apply_distance(Facts *facts, const Instruction *instruction) {
  PointerFact a = facts->pointers[instruction->pointer], b = facts->pointers[instruction->b];
  Range result =
      instruction->op == OP_PDIF ? exact_result(OP_SUB, a.index, b.index) : (Range){-1, 0};
  return write_result(facts, instruction, result) |
         (a.type && a.array == b.array ? 0 : RISK_POINTER);
}

static unsigned apply_word(Facts *facts, const Instruction *instruction) {
  Opcode op = instruction->op;
  IntegerFact a = facts->integers[instruction->a], b = facts->integers[instruction->b];
  bool has_b = word_takes_b(op);
  unsigned risks = a.tag.low < (op == OP_WMOV ? 1 : 32) || (has_b && b.tag.low < 32) ? RISK_TAG : 0;
  if ((op == OP_WDIV || op == OP_WREM) && within(exactly(0), b.value))
    risks |= RISK_ZERO;
  facts->integers[instruction->dest] =
      op == OP_WMOV ? a : (IntegerFact){width_range(32), exactly(32)};
  return risks;
}

unsigned facts_apply(Facts *facts, const Instruction *instruction) {
  switch (instruction->op) {
  case OP_LIMM: return write_result(facts, instruction, exactly(instruction->value));
  case OP_CND: return facts->integers[instruction->a].tag.low < 1 ? RISK_TAG : 0;
  case OP_CNVIF: return facts->integers[instruction->a].tag.low < instruction->a_bit ? RISK_TAG : 0;
  case OP_LMEM: return apply_load(facts, instruction);
  case OP_SMEM: return apply_store(facts, instruction);
  case OP_PADD: return apply_advance(facts, instruction);
  case OP_OR ... OP_MOD: return apply_arithmetic(facts, instruction);
  case OP_CMPE ... OP_TSTNZ: return apply_comparison(facts, instruction);
  case OP_PDIF:
  case OP_PCMPL ... OP_PCMPG: return apply_distance(facts, instruction);
  case OP_WMOV ... OP_WSIGN16: return apply_word(facts, instruction);
  case OP_PNULL: facts->pointers[instruction->dest] = (PointerFact){0}; return 0;
  case OP_PCMPE:
  case OP_PCMPNE:
  case OP_FCMPE ... OP_FCMPG: return write_result(facts, instruction, (Range){-1, 0});
  case OP_PCP: facts->pointers[instruction->dest] = facts->pointers[instruction->pointer]; return 0;
  default: return 0;
  }
}

void facts_join(Facts *facts, const Facts *other) {
  for (int n = 0; n < REGISTER_COUNT; n++) {
    IntegerFact *integer = &facts->integers[n];
    integer->value = hull(integer->value, other->integers[n].value);
    integer->tag = hull(integer->tag, other->integers[n].tag);
    PointerFact *pointer = &facts->pointers[n];
    if (other->pointers[n].type && pointer->array == other->pointers[n].array)
      pointer->index = hull(pointer->index, other->pointers[n].index);
    else
      *pointer = (PointerFact){0};
  }
}
