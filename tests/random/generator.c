#include "tests/random/generator.h"

#include "program/verify.h"

enum { MOST_TRIES = 60 };

Generator gen_start(const char *kind, uint32_t seed, GRand *random) {
  g_autofree char *name = g_strdup_printf("%s-%u", kind, seed);
  Generator g = {.random = random, .program = program_new(name, NULL), .repeat = 1};
  g.uses_floats = one_in(&g, 3);
  return g;
}

Program *gen_finish(Generator *g, Ending *ending) {
  g_autoptr(GError) error = NULL;
  if (!program_verify(g->program, &error))
    g_error("%s", error->message);
  if (ending)
    *ending = g->ending;
  return g->program;
}

int between(Generator *g, int low, int high) {
  return g_rand_int_range(g->random, low, high + 1);
}

bool one_in(Generator *g, int n) {
  return between(g, 1, n) == 1;
}

int64_t edgy_value(Generator *g, Range range) {
  int64_t value = between(g, -2, 2);
  switch (between(g, 0, 7)) {
  case 0: value += range.low; break;
  case 1: value += range.high; break;
  case 2: break;
  case 3: value += INT64_C(1) << between(g, 0, g_bit_storage(range.high) - 1); break;
  case 4: value -= INT64_C(1) << between(g, 0, g_bit_storage(range.high) - 1); break;
  case 5: value = between(g, -40, 40); break;
  default: value = range.low + g_rand_int(g->random) % (range.high - range.low + 1);
  }
  return CLAMP(value, range.low, range.high);
}

int width_from(Generator *g, int least) {
  return one_in(g, 3) ? 32 : between(g, least, 32);
}

int any_width(Generator *g) {
  return width_from(g, 1);
}

int any_destination(Generator *g) {
  return g->generals[between(g, 0, GENERALS - 1)];
}

int any_source(Generator *g) {
  switch (between(g, 0, 9)) {
  case 0 ... 3: return g->latest;
  case 4: return R3F;
  case 5: return MAX(FIRST_COUNTER, g->counters.low - 1);
  default: return any_destination(g);
  }
}

int gen_new_label(Generator *g) {
  return g->next_label++;
}

void gen_emit(Generator *g, Instruction instruction) {
  program_append(g->program, instruction);
  g->steps += g->repeat;
}

void gen_emit_label(Generator *g, int label, int opt) {
  gen_emit(g, (Instruction){OP_LB, .label = label, .opt = opt});
}

void gen_emit_address(Generator *g, int pointer, int label) {
  gen_emit(g, (Instruction){OP_PLIMM, .dest = pointer, .label = label});
}

static bool writes_integer(Opcode op) {
  return op == OP_LIMM || op == OP_LMEM || (op >= OP_PDIF && op <= OP_MOD) ||
         (op >= OP_CMPE && op <= OP_PCMPG) || (op >= OP_FCMPE && op <= OP_FCMPG) ||
         (op >= OP_WMOV && op <= OP_WSIGN16);
}

bool put(Generator *g, Instruction instruction) {
  gen_emit(g, instruction);
  if (facts_apply(&g->facts, &instruction))
    return false;
  if (!writes_integer(instruction.op))
    return true;
  if (instruction.dest != CHECKSUM)
    g->latest = instruction.dest;
  IntegerFact now = g->facts.integers[instruction.dest];
  IntegerFact always = g->invariant.integers[instruction.dest];
  return within(now.value, always.value) && within(now.tag, always.tag);
}

bool put_constant(Generator *g, int bit, int dest, int64_t value) {
  return put(g, (Instruction){OP_LIMM, .bit = bit, .dest = dest, .value = value});
}

bool put_operation(Generator *g, Opcode op, uint32_t prefixes, int bit, int dest, int a, int b) {
  return put(g, (Instruction){op, prefixes, .bit = bit, .dest = dest, .a = a, .b = b});
}

bool put_advance(Generator *g, int bit, int dest, int pointer, int offset) {
  return put(g, (Instruction){OP_PADD, .bit = bit, .dest = dest, .pointer = pointer, .a = offset,
                              .type = g->facts.pointers[pointer].type});
}

bool put_perhaps(Generator *g, Instruction instruction) {
  if (!one_in(g, 8))
    return put(g, instruction);
  Facts skipped = g->facts;
  bool safe = put(g, (Instruction){OP_CND, .a = any_source(g)}) && put(g, instruction);
  facts_join(&g->facts, &skipped);
  return safe;
}

void forget(Generator *g) {
  g->facts = g->invariant;
}

bool attempt(Generator *g, Scene *scene) {
  Generator before = *g;
  int length = program_length(g->program), variant = between(g, 0, 1 << 30);
  for (int tries = 0; tries < MOST_TRIES; tries++) {
    if (scene(g, variant))
      return true;
    *g = before;
    g_array_set_size(g->program->code, length);
  }
  return false;
}
