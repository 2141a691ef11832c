// An interrupt at any cycle changes no result: random programs must end on the core, under a storm
// of interrupts, as they end on the vm with none. `make differential` is the long run.
#include "tests/core/compared.h"
#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

static Tally expect_agreement(ProgramKind kind, uint32_t seeds) {
  Tally tally = {0};
  for (uint32_t seed = 0; seed < seeds; seed++) {
    Comparison comparison = {kind, .seed = seed, .run_on_core = run_on_bench, .has_handlers = true};
    g_autofree char *report = compare_with_vm(&comparison, &tally);
    if (report)
      fprintf(stderr, "%s\n", report);
    assert_null(report);
  }
  assert_true(tally.interrupts >= UINT64_C(20) * seeds);
  return tally;
}

static void bytecode_is_undisturbed(void **state G_GNUC_UNUSED) {
  assert_true(expect_agreement(KIND_BYTECODE, 30).sweeps >= 3);
}

static void word_instructions_are_undisturbed(void **state G_GNUC_UNUSED) {
  assert_true(expect_agreement(KIND_WORDS, 30).sweeps >= 3);
}

static void wide_integers_are_undisturbed(void **state G_GNUC_UNUSED) {
  expect_agreement(KIND_WIDE, 20);
}

// The translator reorders no loop of a program with handlers, but that may change.
static void loops_are_undisturbed(void **state G_GNUC_UNUSED) {
  expect_agreement(KIND_LOOPS, 15);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bytecode_is_undisturbed),
      cmocka_unit_test(word_instructions_are_undisturbed),
      cmocka_unit_test(wide_integers_are_undisturbed),
      cmocka_unit_test(loops_are_undisturbed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
