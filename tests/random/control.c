// Scenes of branches, loops, frames and calls.
#include "tests/random/generator.h"

enum { MOST_REPEATS = 40, PUT_STRING = 1 };

static int new_target(Generator *g, int *opt) {
  *opt = one_in(g, 3) ? between(g, 1, 3) : 0;
  return gen_new_label(g);
}

// Prepares a jump, through a pointer if the label allows, and returns the jump itself.
static Instruction jump_to(Generator *g, int label, int opt) {
  if (opt == 0 || one_in(g, 2))
    return (Instruction){OP_PLIMM, .dest = P3F, .label = label};
  gen_emit_address(g, CODE_POINTER, label);
  return (Instruction){OP_PCP, .dest = P3F, .pointer = CODE_POINTER};
}

bool scene_branch(Generator *g, int variant) {
  int else_opt, else_label = new_target(g, &else_opt);
  Instruction jump = jump_to(g, else_label, else_opt);
  put_condition(g);
  gen_emit(g, jump);
  Facts other = g->facts;
  put_block(g, between(g, 0, 4));
  if (variant % 2) {
    int end_opt, end_label = new_target(g, &end_opt);
    gen_emit(g, jump_to(g, end_label, end_opt));
    Facts first = g->facts;
    g->facts = other;
    other = first;
    gen_emit_label(g, else_label, else_opt);
    put_block(g, between(g, 1, 4));
    gen_emit_label(g, end_label, end_opt);
  } else {
    gen_emit_label(g, else_label, else_opt);
  }
  facts_join(&g->facts, &other);
  return true;
}

bool can_loop(const Generator *g, int count) {
  return g->counters.low <= g->counters.high && g->repeat * count <= MOST_REPEATS &&
         g->steps + g->repeat * count * 12 < MOST_STEPS;
}

// Takes a register for a counter that stays within 0 to count - 1 in the code that follows.
static int take_counter(Generator *g, int bit, int count) {
  int counter = g->counters.low++;
  g->invariant.integers[counter] = (IntegerFact){{0, count - 1}, exactly(bit)};
  return counter;
}

static void release_counter(Generator *g) {
  g->counters.low--;
  g->invariant.integers[g->counters.low] = (IntegerFact){width_range(32), {0, 32}};
  g->facts.integers[g->counters.low] = g->invariant.integers[g->counters.low];
}

Loop open_loop(Generator *g, int count) {
  Loop loop = {.bit = width_from(g, 8), .label = gen_new_label(g), .repeat = g->repeat};
  loop.counter = take_counter(g, loop.bit, count);
  loop.step = one_in(g, 3) ? -1 : 1;
  loop.end = loop.step > 0 ? count : -1;
  put_constant(g, loop.bit, loop.counter, loop.step > 0 ? 0 : count - 1);
  gen_emit_label(g, loop.label, one_in(g, 2) ? 2 : 0);
  g->repeat *= count;
  forget(g);
  return loop;
}

void close_loop(Generator *g, Loop loop) {
  Opcode test = one_in(g, 2) ? OP_CMPNE : loop.step > 0 ? OP_CMPL : OP_CMPG;
  put_constant(g, loop.bit, R3F, loop.step);
  put_operation(g, OP_ADD, 0, loop.bit, loop.counter, loop.counter, R3F);
  put_constant(g, loop.bit, R3F, loop.end);
  put(g, (Instruction){test, .bit = any_width(g), .a_bit = loop.bit, .dest = R3F, .a = loop.counter,
                       .b = R3F});
  put(g, (Instruction){OP_CND, .a = R3F});
  gen_emit_address(g, P3F, loop.label);
  g->repeat = loop.repeat;
  release_counter(g);
}

bool scene_loop(Generator *g, int variant) {
  int count = between(g, 1, variant % 4 ? 5 : 20);
  if (!can_loop(g, count))
    return false;
  Loop loop = open_loop(g, count);
  put_block(g, between(g, 0, 7));
  close_loop(g, loop);
  return true;
}

Instruction any_frame(Generator *g, int most_registers) {
  Instruction frame = {OP_ENTER, .bit = 32};
  frame.frame.integers = edgy_value(g, (Range){0, most_registers});
  frame.frame.pointers = edgy_value(g, (Range){0, most_registers});
  frame.frame.floats = g->uses_floats ? between(g, 0, FLOATS) : 0;
  frame.frame.float_bit = frame.frame.floats || one_in(g, 2) ? 64 : 0;
  return frame;
}

static void leave(Generator *g, Instruction frame) {
  frame.op = OP_LEAVE;
  gen_emit(g, frame);
}

// A narrow frame gives wider registers back undefined, so they are set again.
static void restore_facts(Generator *g, const Facts *saved, Instruction frame) {
  for (int n = 0; n < frame.frame.pointers; n++)
    g->facts.pointers[n] = saved->pointers[n];
  for (int n = 0; n < frame.frame.integers; n++) {
    g->facts.integers[n] = saved->integers[n];
    if (saved->integers[n].tag.high <= frame.bit)
      continue;
    g->facts.integers[n] = g->invariant.integers[n];
    if (g->invariant.integers[n].tag.low > 0)
      set_within_invariant(g, n);
  }
  for (int n = 1; n < frame.frame.floats && frame.frame.float_bit == 32; n += 2)
    gen_emit(g, (Instruction){OP_FCP, .bit = 64, .a_bit = 32, .dest = n, .a = n});
}

static void put_conditional_frame(Generator *g, Instruction frame) {
  int condition = take_counter(g, 32, 2);
  put_constant(g, 32, R3F, 1);
  put_operation(g, OP_AND, PREFIX_1, 32, condition, any_destination(g), R3F);
  Facts saved = g->facts;
  put(g, (Instruction){OP_CND, .a = condition});
  gen_emit(g, frame);
  put_block(g, between(g, 1, 4));
  put(g, (Instruction){OP_CND, .a = condition});
  leave(g, frame);
  facts_join(&g->facts, &saved);
  release_counter(g);
}

bool scene_frame(Generator *g, int variant) {
  bool narrow = variant % 3 == 0;
  Instruction frame = any_frame(g, narrow || g->depth > 1 ? 20 : 0x30);
  if (variant % 6 == 1 && g->counters.low <= g->counters.high) {
    put_conditional_frame(g, frame);
    return true;
  }
  if (narrow) {
    frame.bit = between(g, 0, 31);
    frame.frame.float_bit = one_in(g, 2) ? 32 : frame.frame.float_bit;
  }
  Facts saved = g->facts;
  bool may_call = g->may_call;
  g->may_call = true;
  gen_emit(g, frame);
  put_block(g, between(g, 0, 5));
  leave(g, frame);
  g->may_call = may_call;
  restore_facts(g, &saved, frame);
  return true;
}

static void put_call(Generator *g, Instruction jump, bool conditional) {
  int back = gen_new_label(g);
  gen_emit_address(g, P30, back);
  if (conditional)
    put_condition(g);
  gen_emit(g, jump);
  gen_emit_label(g, back, between(g, 1, 3));
}

static void put_return(Generator *g) {
  gen_emit(g, (Instruction){OP_PCP, .dest = P3F, .pointer = P30});
}

void put_function(Generator *g) {
  Function function = {.label = gen_new_label(g)};
  Instruction frame = any_frame(g, 16);
  g->steps = MOST_STEPS - 300;
  g->may_call = one_in(g, 2);
  forget(g);
  gen_emit_label(g, function.label, 1);
  if (g->may_call)
    gen_emit(g, frame);
  put_block(g, between(g, 1, 6));
  if (g->may_call) {
    leave(g, frame);
    forget(g);
  }
  if (one_in(g, 3)) {
    put_condition(g);
    put_return(g);
    put_block(g, g->may_call ? 0 : 1);
  }
  put_return(g);
  function.steps = g->steps - (MOST_STEPS - 300);
  g->functions[g->function_count++] = function;
}

bool scene_call(Generator *g, int variant) {
  if (!g->may_call || !g->function_count)
    return false;
  Function function = g->functions[between(g, 0, g->function_count - 1)];
  g->steps += g->repeat * function.steps;
  put_call(g, jump_to(g, function.label, 1), variant % 4 == 0);
  forget(g);
  return g->steps < MOST_STEPS;
}

// A function that calls itself until a counter runs out. Its frames stop short of the counters.
bool scene_recursion(Generator *g, int variant) {
  int count = 2 + variant % 3, repeat = g->repeat;
  if (!g->may_call || g->depth > 1 || !can_loop(g, count * 2))
    return false;
  int function = gen_new_label(g), bottom = gen_new_label(g), after = gen_new_label(g);
  int counter = take_counter(g, 32, count);
  Instruction frame = any_frame(g, 8), call = {OP_PLIMM, .dest = P3F, .label = function};
  put_constant(g, 32, counter, count - 1);
  put_call(g, call, false);
  gen_emit_address(g, P3F, after);
  g->repeat *= count;
  forget(g);
  gen_emit_label(g, function, 1);
  gen_emit(g, frame);
  put_block(g, between(g, 1, 3));
  put(g, (Instruction){OP_TSTZ, .bit = 1, .a_bit = 32, .dest = R3F, .a = counter, .b = counter});
  put(g, (Instruction){OP_CND, .a = R3F});
  gen_emit_address(g, P3F, bottom);
  put_constant(g, 32, R3F, 1);
  put_operation(g, OP_SUB, 0, 32, counter, counter, R3F);
  put_call(g, call, false);
  gen_emit_label(g, bottom, 0);
  forget(g);
  put_block(g, between(g, 0, 2));
  leave(g, frame);
  put_return(g);
  gen_emit_label(g, after, 0);
  g->repeat = repeat;
  release_counter(g);
  forget(g);
  return true;
}

void put_system_call(Generator *g, int number) {
  put_constant(g, between(g, 16, 32), R30, number);
  put_call(g, (Instruction){OP_PCP, .dest = P3F, .pointer = P2F}, false);
}

bool scene_print(Generator *g, int variant) {
  if (!g->may_call)
    return false;
  put_constant(g, 32, R30 + 1, variant % (TEXT_LENGTH + 1));
  put_constant(g, 32, R30 + 2, 0);
  gen_emit(g, (Instruction){OP_PCP, .dest = P30 + 1, .pointer = TEXT});
  put_system_call(g, PUT_STRING);
  return true;
}

// Instructions that do nothing, but may come between two that a translator would fuse.
bool scene_inert(Generator *g, int variant) {
  switch (variant % 5) {
  case 0: gen_emit(g, (Instruction){.op = OP_NOP}); return true;
  case 1: gen_emit(g, (Instruction){OP_REM, .value = between(g, 0, 9)}); return true;
  case 2: gen_emit_label(g, gen_new_label(g), between(g, 0, 3)); return true;
  case 3: return put_perhaps(g, (Instruction){OP_LIDR, .dest = between(g, 1, 5), .value = variant});
  default:
    gen_emit(g, (Instruction){.op = OP_NOP}); // keeps the DATA from claiming a label before it
    gen_emit(g, (Instruction){OP_DATA, .type = any_type(g)});
    return true;
  }
}
