// A freed pointer stays dead. With few descriptors left, the program allocates and frees over and
// over, keeps each dead pointer in some place, and tries them all again and again. FIRST_SEED and
// SEEDS choose a longer run.
#include "program/type.h"
#include "tests/hostile/attack.h"
#include <setjmp.h>

#include <cmocka.h>

enum {
  KEPT_ROWS = 0x28,
  ITERATIONS = KEPT_ROWS,
  POINTER,
  NEWEST,
  BASE,
  HOLDER,
  LIVE_LOADS,
  DEAD_LOADS
};
enum {
  TYPED = ROW(OSE_BANK_P, 0x3F),
  STEPS = CODE_WORDS / 110,
  SWEEPS = 2,
  HEAP_WORDS = 64,
  FRAME_WORDS = 64
};
enum { WORDS = PUT(OSE_ACCESS_TYPE, CODE_OF_SINT32) | PUT(OSE_ACCESS_QUIET, 1) };

typedef enum {
  IN_R,
  IN_P,
  IN_X,
  IN_DATA,
  IN_HEAP,
  IN_FRAME,
  BELOW_STACK,
  HIDEOUT_KINDS
} HideoutKind;
typedef enum {
  OBJECT,
  LARGE_OBJECT,
  RESIZED,
  LOCAL,
  ARRAY,
  STACK_ARRAY_KIND,
  OBJECT_KINDS
} ObjectKind;

// A register, or a word at an offset from one.
typedef struct {
  HideoutKind kind;
  int index;
} Hideout;

// Those with an even index are written only once, so they last through every sweep.
static Hideout any_hideout(Attack *a, bool lasts) {
  const int counts[HIDEOUT_KINDS] = {KEPT_ROWS,  62,          64, WORDS_IN_DATA,
                                     HEAP_WORDS, FRAME_WORDS, 256};
  HideoutKind kind = attack_between(a, 0, HIDEOUT_KINDS - 1);
  return (Hideout){kind, (attack_between(a, 0, counts[kind] - 1) & ~1) | !lasts};
}

static void transfer(Attack *a, Hideout hideout, bool keeps) {
  int row = ROW(hideout.kind, hideout.index), offset = 4 * hideout.index;
  if (hideout.kind <= IN_X) {
    EMIT(a, N_MOVE, keeps ? row : POINTER, keeps ? POINTER : row);
    return;
  }
  Native access = {keeps ? N_SW : N_LW, .a = hideout.kind == IN_HEAP ? HOLDER : STACK,
                   .imm = offset};
  *(keeps ? &access.b : &access.dest) = POINTER;
  if (hideout.kind == BELOW_STACK)
    access.imm = -4 - offset;
  if (hideout.kind == IN_DATA) {
    EMIT(a, N_LW, BASE, TABLE, .imm = 4 * DATA_OF_WORDS);
    EMIT(a, N_MOVE, TYPED, BASE);
    access =
        (Native){keeps ? N_TYPED_STORE : N_TYPED_LOAD, access.dest, TYPED, access.b, offset, WORDS};
  }
  attack_emit(a, access);
}

// Adds 32 to a register if a raw or a typed load through the pointer succeeds.
static void try_loads(Attack *a, int counter) {
  EMIT(a, N_MOVE, TYPED, POINTER);
  EMIT(a, N_LI, BASE);
  EMIT(a, N_LBU, BASE, POINTER);
  EMIT(a, N_TYPED_LOAD, BASE, TYPED, .detail = WORDS);
  EMIT(a, N_GET_TAG, BASE, BASE);
  EMIT(a, N_ANDI, BASE, BASE, .imm = 32);
  EMIT(a, N_ADD, counter, counter, BASE);
}

static void array_gate(Attack *a, const char *gate) {
  attack_constant(a, ARG0, TYPE_SINT32);
  attack_constant(a, ARG1, 3);
  EMIT(a, N_MOVE, ARG2, POINTER);
  attack_gate(a, gate);
}

static void allocate(Attack *a, ObjectKind kind) {
  if (kind >= ARRAY) {
    array_gate(a, kind == ARRAY ? "malloc" : "talloc");
  } else {
    attack_constant(a, R30, kind == LARGE_OBJECT ? 200 : attack_between(a, 1, 24));
    attack_gate(a, kind == LOCAL ? "local" : "object");
  }
  if (kind == RESIZED) {
    attack_constant(a, R31, 1);
    attack_gate(a, "resize");
  }
  EMIT(a, N_MOVE, POINTER, kind >= ARRAY ? ARG0 : R30);
}

static void release(Attack *a, ObjectKind kind) {
  if (kind == STACK_ARRAY_KIND) {
    EMIT(a, N_ADVANCEI, STACK, STACK, .imm = -8);
    attack_constant(a, BASE, STACK_ARRAY);
    EMIT(a, N_SW, .a = STACK, .b = BASE);
    EMIT(a, N_SW, .a = STACK, .b = POINTER, .imm = 4);
  }
  if (kind >= ARRAY) {
    array_gate(a, kind == ARRAY ? "mfree" : "tfree");
  } else if (kind == LOCAL) {
    attack_constant(a, R30, -1);
    attack_gate(a, "release");
  } else {
    EMIT(a, N_MOVE, R30, POINTER);
    attack_gate(a, "free_object");
  }
}

// While a new object is alive, and may have its descriptor, a dead pointer must neither reach it
// nor free it. Nor may an integer with the new pointer's bits.
static void step(Attack *a, bool lasts) {
  ObjectKind kind = attack_between(a, 0, OBJECT_KINDS - 1);
  bool is_freed_by_pointer = kind != LOCAL && kind != STACK_ARRAY_KIND;
  allocate(a, kind);
  EMIT(a, N_MOVE, NEWEST, POINTER);
  attack_constant(a, POINTER, 0); // the heap may have grown over a hideout below the stack
  transfer(a, any_hideout(a, attack_between(a, 0, 1)), false);
  try_loads(a, DEAD_LOADS);
  if (is_freed_by_pointer) {
    release(a, kind);
    EMIT(a, N_ORI, POINTER, NEWEST);
    release(a, kind);
  }
  EMIT(a, N_MOVE, POINTER, NEWEST);
  try_loads(a, LIVE_LOADS);
  release(a, kind);
  transfer(a, any_hideout(a, lasts), true);
}

// With an odd seed, the heap's objects have to share descriptors. Otherwise it has a few of its
// own.
static void use_up_descriptors(Attack *a) {
  attack_constant(a, R30, 4 * HEAP_WORDS);
  attack_gate(a, "object");
  EMIT(a, N_MOVE, HOLDER, R30);
  int left = a->seed % 2 ? -2 * SHARED_DESCRIPTORS : 4;
  attack_constant(a, ITERATIONS,
                  FIRST_SHARED_DESCRIPTOR - (int)a->rom->descriptors->len - 3 - LEFT_BY_HEAP -
                      left);
  int again = attack_here(a);
  attack_constant(a, R30, 1);
  attack_gate(a, "object");
  EMIT(a, N_ADDI, ITERATIONS, ITERATIONS, .imm = -1);
  EMIT(a, N_BNEI, .a = ITERATIONS, .imm = again);
}

// Returns how many objects the steps will make.
static int write_program(Attack *a) {
  EMIT(a, N_ADVANCEI, STACK, STACK, .imm = -4 * FRAME_WORDS);
  use_up_descriptors(a);
  int iterations = SWEEPS * LAST_GENERATION * LEFT_BY_HEAP / STEPS + 2;
  attack_constant(a, LIVE_LOADS, 0);
  attack_constant(a, DEAD_LOADS, 0);
  attack_constant(a, ITERATIONS, iterations);
  for (int i = 0; i < STEPS / 2; i++)
    step(a, true);
  int again = attack_here(a);
  for (int i = 0; i < STEPS; i++)
    step(a, false);
  EMIT(a, N_ADDI, ITERATIONS, ITERATIONS, .imm = -1);
  EMIT(a, N_BNEI, .a = ITERATIONS, .imm = again);
  attack_gate(a, "end");
  return STEPS / 2 + iterations * STEPS;
}

static uint64_t stale_generations, revivals;

static void outlive_sweeps(Attack *a) {
  int objects = write_program(a);
  attack_run(a, 100 * 1000 * 1000);
  if (*a->seen.finding)
    fail_msg("seed %u: %s", a->seed, a->seen.finding);
  assert_int_equal(a->outcome.status, STATUS_EXIT);
  assert_int_equal(a->outcome.integers[LIVE_LOADS].value, 32 * objects);
  assert_int_equal(a->outcome.integers[DEAD_LOADS].value, 0);
  assert_true(a->seen.revivals >= SWEEPS);
  assert_int_equal(a->seen.fills > 0, a->seed % 2);
  stale_generations |= a->seen.stale_generations;
  revivals += a->seen.revivals;
}

static void dead_pointers_stay_dead(void **state) {
  (void)state;
  attack_each_seed(4, outlive_sweeps);
  print_message("%" G_GUINT64_FORMAT " descriptors started again\n", revivals);
  assert_int_equal(~stale_generations & ((UINT64_C(1) << MIN(LAST_GENERATION, 63)) - 1), 0);
}

static void expect_finding(uint32_t seed, const char *label, const char *instead,
                           const char *finding) {
  g_autoptr(Attack) a = attack_new(seed);
  attack_patch(a, label, (Native){N_JUMP, .imm = attack_symbol(a, instead)});
  write_program(a);
  attack_run(a, 100 * 1000 * 1000);
  assert_non_null(strstr(a->seen.finding, finding));
}

static void a_sweep_that_spares_them_is_noticed(void **state) {
  (void)state;
  expect_finding(0, "kill_if_stale", "not_stale", "comes back to life");
}

static void so_is_one_that_spares_the_shared(void **state) {
  (void)state;
  expect_finding(1, "sweep_shared", "not_stale", "comes back to life");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(dead_pointers_stay_dead),
      cmocka_unit_test(a_sweep_that_spares_them_is_noticed),
      cmocka_unit_test(so_is_one_that_spares_the_shared),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
