// Every gate, with hostile arguments and stack pointers, among allocations, stores of forged heap
// words and random words. tests/hostile/monitor.h says what must never come of it. FIRST_SEED and
// SEEDS choose a longer run.
#include "program/type.h"
#include "tests/hostile/attack.h"
#include <setjmp.h>

#include <cmocka.h>

// R00 to R0F hold what the allocator gave, and the same numbers in P and X hold anything.
enum {
  SLOTS = 16,
  VALUE = SLOTS,
  OTHER,
  ITERATIONS,
  STEPS = CODE_WORDS / 32,
  MOST_CYCLES = 2000 * 1000
};
enum { ROW_P30 = ROW(OSE_BANK_P, 0x30), ROW_P31, ROW_P32 };

#define ANY_OF(a, ...)                                                                             \
  ((const int32_t[]){                                                                              \
      __VA_ARGS__})[attack_between(a, 0, G_N_ELEMENTS(((int32_t[]){__VA_ARGS__})) - 1)]

static bool one_in(Attack *a, int n) {
  return attack_between(a, 1, n) == 1;
}

static bool has_few_descriptors(const Attack *a) {
  return a->seed % 4 == 1;
}

static int any_slot(Attack *a) {
  return attack_between(a, 0, SLOTS - 1);
}

static int any_kept(Attack *a) {
  return ROW(ANY_OF(a, OSE_BANK_R, OSE_BANK_R, OSE_BANK_P, OSE_BANK_EXTRA), any_slot(a));
}

static int32_t any_integer(Attack *a) {
  uint32_t bits = g_rand_int(a->random), near = attack_between(a, -9, 8);
  return ANY_OF(a, bits % 4, bits % 24, bits % 140, bits % 4096, -(bits % 140), bits,
                (1U << bits % 32) + near, (1U << (14 + bits % 4)) + near, DATA_BASE + bits % 2048,
                POINTER(bits % 8, DATA_BASE + (bits >> 16)));
}

// Leaves an integer or a pointer in VALUE.
static void make_value(Attack *a) {
  int choice = attack_between(a, 0, 9);
  if (choice < 4)
    attack_constant(a, VALUE, any_integer(a));
  else if (choice < 7)
    EMIT(a, N_MOVE, VALUE, any_kept(a));
  else if (choice < 8)
    EMIT(a, N_LW, VALUE, TABLE, .imm = 4 * attack_between(a, WIDE_DIGITS, DEVICE_OF_LEDS));
  else if (choice < 9)
    EMIT(a, N_LW, VALUE, ANY_OF(a, STACK, any_slot(a)), .imm = 4 * attack_between(a, -8, 8));
  else
    EMIT(a, N_POINT, VALUE, .imm = attack_here(a) + 1);

  if (one_in(a, 6)) {
    EMIT(a, N_ADVANCEI, VALUE, VALUE, .imm = ANY_OF(a, -8, -4, 1, 2, 4, 12, 8000, -8000));
  } else if (one_in(a, 12)) {
    attack_constant(a, OTHER, ANY_OF(a, 0, 8, 32, 32, 63, POINTER_TAG));
    EMIT(a, N_SET_TAG, VALUE, VALUE, OTHER);
  }
}

static void spoil(Attack *a, int row) {
  make_value(a);
  EMIT(a, N_MOVE, row, VALUE);
}

// Calls a gate whose arguments are ready, but now and then spoils one.
static void call_almost_rightly(Attack *a, const char *gate) {
  if (one_in(a, 8))
    spoil(a, ANY_OF(a, R30, R30, R31, ARG0, ARG1, ARG2));
  else if (one_in(a, 30)) // a size that wraps when it is rounded up
    attack_constant(a, ANY_OF(a, R30, R31, ARG1), -attack_between(a, 1, 12));
  attack_gate(a, gate);
}

// A slot's number fixes its array's type and size. Each free is made twice, so that little leaks.
static void array_arguments(Attack *a, int slot) {
  attack_constant(a, ARG0, TYPE_VPTR + (int)((a->seed + slot) % TYPE_LAST_INTEGER));
  attack_constant(a, ARG1, (int32_t)((a->seed + slot) * 7 % (slot ? 12 : 300)));
  EMIT(a, N_MOVE, ARG2, slot);
}

static void renew_array(Attack *a) {
  int slot = any_slot(a) & ~1;
  bool is_on_stack = slot % 4;
  if (is_on_stack) {
    EMIT(a, N_ADVANCEI, STACK, SPARE, .imm = -8);
    attack_constant(a, VALUE, STACK_ARRAY);
    EMIT(a, N_SW, .a = STACK, .b = VALUE);
    EMIT(a, N_SW, .a = STACK, .b = slot, .imm = 4);
  }
  array_arguments(a, slot);
  call_almost_rightly(a, is_on_stack ? "tfree" : "mfree");
  array_arguments(a, slot);
  attack_gate(a, is_on_stack ? "tfree" : "mfree");
  array_arguments(a, slot);
  call_almost_rightly(a, is_on_stack ? "talloc" : "malloc");
  EMIT(a, N_MOVE, slot, ARG0);
}

static void renew_object(Attack *a) {
  int slot = any_slot(a) | 1, most = ANY_OF(a, 8, 24, 40, 140, 140, 300);
  if (one_in(a, 40) && !has_few_descriptors(a))
    most = DATA_BYTES - 5000;
  bool is_local = one_in(a, 3);
  EMIT(a, N_MOVE, R30, slot);
  call_almost_rightly(a, "free_object");
  EMIT(a, N_MOVE, R30, slot);
  attack_gate(a, "free_object");
  if (one_in(a, 3)) {
    attack_constant(a, R30, attack_between(a, -3, 2));
    call_almost_rightly(a, "release");
  }
  int size = attack_between(a, 0, most);
  attack_constant(a, R30, size);
  attack_constant(a, R31, 1 << attack_between(a, 0, one_in(a, 10) ? 17 : 7));
  call_almost_rightly(a, one_in(a, 4) ? (is_local ? "aligned_local" : "aligned_object")
                         : is_local   ? "local"
                                      : "object");
  EMIT(a, N_MOVE, slot, R30);
  for (int offset = 0; offset < MIN(size, 32); offset += 4)
    EMIT(a, N_SB, .a = slot, .b = VALUE, .imm = offset);
}

// The slot keeps the old pointer if there is no room.
static void resize_object(Attack *a) {
  int slot = any_slot(a) | 1, size = attack_between(a, 0, ANY_OF(a, 8, 40, 140, 300, 3000));
  EMIT(a, N_MOVE, R30, slot);
  attack_constant(a, R31, size);
  call_almost_rightly(a, "resize");
  EMIT(a, N_BEQI, .a = R30, .imm = attack_here(a) + 2);
  EMIT(a, N_MOVE, slot, R30);
  EMIT(a, N_SW, .a = slot, .b = any_slot(a), .imm = MIN(size - 4, 1000) & ~3);
}

static bool ends_the_run(const char *gate) {
  const char *const gates[] = {"end",          "break",     "call", "call_again",
                               "call_through", "word_call", NULL};
  return g_strv_contains(gates, gate);
}

static void call_gate(Attack *a, const char *gate) {
  for (int count = attack_between(a, 0, 3); count; count--)
    spoil(a, ANY_OF(a, ARG0, ARG0, ARG1, ARG2, R30, R30, R31, R32, R33));
  attack_gate(a, gate);
  EMIT(a, N_MOVE, ROW(OSE_BANK_P, any_slot(a)), ANY_OF(a, R30, ARG0));
}

// The host ends the run at a call that it refuses, so only the arrays and lengths are hostile.
static void system_call(Attack *a) {
  int number =
      ANY_OF(a, CALL_FILE_READ, CALL_READ, CALL_FILE, CALL_ARGUMENT, CALL_WRITE, CALL_FILE_WRITE,
             CALL_RAND, CALL_DRAW_POINT, CALL_DRAW_POINT, CALL_PUT_STRING);
  spoil(a, ROW_P31);
  spoil(a, ROW_P32);
  attack_constant(a, R30, number);
  attack_constant(a, R31, 1);
  for (int row = R32; row <= R34; row++)
    attack_constant(a, row, attack_between(a, 0, ANY_OF(a, 2, 4, 300)));
  const char *gates[] = {"call", "word_call", "call_through"};
  EMIT(a, N_POINT, ROW_P30, .imm = attack_here(a) + 2);
  attack_gate(a, gates[attack_between(a, 0, 2)]);
  EMIT(a, N_MOVE, ROW(OSE_BANK_P, any_slot(a)), ROW_P31);
}

static void scribble(Attack *a) {
  make_value(a);
  for (int count = attack_between(a, 1, 4); count; count--)
    EMIT(a, ANY_OF(a, N_SW, N_SW, N_SW, N_SB), .a = ANY_OF(a, STACK, any_slot(a) | 1), .b = VALUE,
         .imm = 4 * attack_between(a, -2, ANY_OF(a, 3, 40)));
}

// SPARE keeps the true stack pointer.
static void move_stack(Attack *a) {
  attack_constant(a, VALUE, ANY_OF(a, any_integer(a), -4 * attack_between(a, 0, DATA_BYTES / 4)));
  if (one_in(a, 2))
    EMIT(a, N_ADVANCEI, STACK, SPARE);
  else
    EMIT(a, N_ADVANCE, .dest = STACK, .a = ANY_OF(a, SPARE, SPARE, SPARE, TABLE, SITE), .b = VALUE);
  if (one_in(a, 2))
    EMIT(a, N_SW, .a = STACK, .b = any_slot(a));
  if (one_in(a, 8) &&
      !has_few_descriptors(a)) { // only the end of memory may be left to stop the heap
    attack_constant(a, R30, DATA_BYTES - attack_between(a, 1, 2000));
    attack_gate(a, "object");
    attack_gate(a, "free_object");
  }
}

static void random_word(Attack *a) {
  Native word;
  while (!native_decode(g_rand_int(a->random), &word) || word.dest == ITERATIONS ||
         (word.op >= N_BEQ && word.op <= N_LEAVE && word.op != N_MOVE))
    continue;
  attack_emit(a, word);
}

static void allocate_many(Attack *a, int count, bool frees) {
  attack_constant(a, OTHER, count);
  int again = attack_here(a);
  attack_constant(a, R30, 1);
  attack_gate(a, "object");
  if (frees)
    attack_gate(a, "free_object");
  EMIT(a, N_ADDI, OTHER, OTHER, .imm = -1);
  EMIT(a, N_BNEI, .a = OTHER, .imm = again);
}

static void step(Attack *a) {
  const char *gate = attack_any_gate(a);
  switch (attack_between(a, 0, 18)) {
  case 0 ... 2: renew_array(a); break;
  case 3 ... 6: renew_object(a); break;
  case 7 ... 8: scribble(a); break;
  case 9: move_stack(a); break;
  case 10: random_word(a); break;
  case 11: spoil(a, ROW(ANY_OF(a, OSE_BANK_P, OSE_BANK_EXTRA), any_slot(a))); break;
  case 13 ... 14: resize_object(a); break;
  case 12:
    if (a->seed % 3 == 0 && one_in(a, 3))
      system_call(a);
    break;
  default: call_gate(a, ends_the_run(gate) ? "size" : gate);
  }
}

static void write_program(Attack *a) {
  EMIT(a, N_ADVANCEI, SPARE, STACK, .imm = -256);
  if (has_few_descriptors(a))
    allocate_many(a, DESCRIPTOR_COUNT + SHARED_DESCRIPTORS, false);
  attack_constant(a, ITERATIONS, 5);
  int again = attack_here(a);
  for (int i = 0; i < STEPS; i++)
    step(a);
  if (has_few_descriptors(a)) { // to bring on a sweep, wherever the stack pointer is
    move_stack(a);
    allocate_many(a, 1200, true);
  }
  for (int i = 0; i < (int)a->rom->gates->len; i++)
    if (!ends_the_run(attack_gate_name(a, i)))
      call_gate(a, attack_gate_name(a, i));
  EMIT(a, N_ADDI, ITERATIONS, ITERATIONS, .imm = -1);
  EMIT(a, N_BNEI, .a = ITERATIONS, .imm = again);

  const char *last;
  while (!ends_the_run(last = attack_any_gate(a)))
    continue;
  spoil(a, ROW_P30);
  call_gate(a, last);
  attack_gate(a, "end");
}

enum { USUAL_SEEDS = 10 };

static Observations total;

static void try_gates(Attack *a) {
  write_program(a);
  attack_run(a, MOST_CYCLES);
  if (*a->seen.finding)
    fail_msg("seed %u: %s", a->seed, a->seen.finding);
  total.cycles += a->seen.cycles;
  total.objects += a->seen.objects;
  total.revivals += a->seen.revivals;
  for (int i = 0; i < OSE_GATES; i++)
    total.entries[i] += a->seen.entries[i];
}

static void no_gate_gives_more_than_the_program_had(void **state) {
  (void)state;
  attack_each_seed(USUAL_SEEDS, try_gates);
  g_autoptr(Attack) a = attack_new(0);
  uint64_t calls = 0;
  for (int i = 0; i < (int)a->rom->gates->len; i++) {
    if (!total.entries[i] && !ends_the_run(attack_gate_name(a, i)))
      fail_msg("the gate '%s' was never entered", attack_gate_name(a, i));
    calls += total.entries[i];
  }
  assert_true(total.revivals); // so some runs have lasted until a sweep
  print_message("%u gates, %" G_GUINT64_FORMAT " calls, %" G_GUINT64_FORMAT " objects, "
                "%" G_GUINT64_FORMAT " descriptors started again, %" G_GUINT64_FORMAT " cycles\n",
                a->rom->gates->len, calls, total.objects, total.revivals, total.cycles);
}

static void ask(Attack *a, const char *gate, int32_t second, int result) {
  attack_constant(a, R31, second);
  attack_gate(a, gate);
  EMIT(a, N_MOVE, result, R30);
}

static void finish(Attack *a) {
  attack_gate(a, "end");
  attack_run(a, MOST_CYCLES);
  assert_string_equal(a->seen.finding, "");
  assert_int_equal(a->outcome.status, STATUS_EXIT);
}

// Random arguments seldom meet these at the heap's end, where nothing else would stop them.
static void impossible_sizes_and_alignments_give_nothing(void **state) {
  (void)state;
  const int32_t sizes[] = {-4, DATA_BYTES - 8}, aligned[][2] = {{-4, 16}, {8, 24}, {8, 0}};
  g_autoptr(Attack) a = attack_new(0);
  int results = 0;
  attack_constant(a, R30, 8);
  ask(a, "object", 0, VALUE);
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    EMIT(a, N_MOVE, R30, VALUE);
    ask(a, "resize", sizes[i], results++);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(aligned); i++) {
    attack_constant(a, R30, aligned[i][0]);
    ask(a, "aligned_object", aligned[i][1], results++);
  }
  finish(a);
  while (results--)
    assert_int_equal(a->outcome.integers[results].value, 0);
}

static void growing_brings_no_old_byte_back(void **state) {
  (void)state;
  g_autoptr(Attack) a = attack_new(0);
  attack_constant(a, R30, 4);
  attack_gate(a, "object");
  attack_constant(a, OTHER, -1);
  EMIT(a, N_SW, .a = R30, .b = OTHER);
  ask(a, "resize", 1, VALUE);
  ask(a, "resize", 4, VALUE);
  EMIT(a, N_LW, OTHER, VALUE);
  finish(a);
  assert_int_equal(a->outcome.integers[OTHER].value, 0xFF);
}

static void expect_finding(const char *label, Native word, const char *finding) {
  for (uint32_t seed = 0; seed < USUAL_SEEDS; seed++) {
    g_autoptr(Attack) a = attack_new(seed);
    attack_patch(a, label, word);
    write_program(a);
    attack_run(a, MOST_CYCLES);
    if (strstr(a->seen.finding, finding))
      return;
  }
  fail_msg("a bug at %s goes unnoticed", label);
}

static void planted_bugs_are_noticed(void **state) {
  (void)state;
  enum { BACK0 = 0x0E, ROOT = 0x13, BLOCK_SIZE = 0x04 };
  expect_finding("gate_depth", (Native){N_MOVE, .dest = R30 ^ PRIVILEGED_FLIP, .a = ROOT}, "gets");
  expect_finding("release_block", (Native){N_LI, .dest = BLOCK_SIZE, .imm = 1024, .detail = 32},
                 "descriptor");
  expect_finding("zero_new_word", (Native){.op = N_OR}, "still holds");
  expect_finding("fence_stack", (Native){N_JUMP_TO, .a = BACK0}, "spans");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_gate_gives_more_than_the_program_had),
      cmocka_unit_test(impossible_sizes_and_alignments_give_nothing),
      cmocka_unit_test(growing_brings_no_old_byte_back),
      cmocka_unit_test(planted_bugs_are_noticed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
