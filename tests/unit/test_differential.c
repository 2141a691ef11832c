// Seeded random programs must end the same way on the vm and on the whole system, which starts from
// random memory. `make differential` is the long run.
#include "sim/machine.h"
#include "tests/random/compare.h"
#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

static bool run_on_system(const Comparison *comparison, const Program *program, const Rom *rom,
                          Services *services, Outcome *outcome, Tally *tally G_GNUC_UNUSED,
                          GError **error) {
  return rtl_run(
      &(RtlOptions){.seed = (int)comparison->seed + 1, .panel = services_panel(services)}, program,
      rom, services, outcome, error);
}

static Tally expect_agreement(ProgramKind kind, bool is_fast, uint32_t seeds) {
  bool is_squeezed = g_getenv("OSECPU_SQUEEZE");
  Tally tally = {0};
  for (uint32_t seed = 0; seed < seeds; seed++) {
    char *report = compare_with_vm(&(Comparison){kind, is_fast, seed, .run_on_core = run_on_system,
                                                 .is_squeezed = is_squeezed},
                                   &tally);
    if (report) {
      fprintf(stderr, "%s\n", report);
      fail();
    }
  }
  assert_in_range(tally.programs,
                  is_fast       ? seeds / 10
                  : is_squeezed ? seeds * 2 / 3
                                : seeds,
                  seeds);
  return tally;
}

static void bytecode_agrees(void **state G_GNUC_UNUSED) {
  expect_agreement(KIND_BYTECODE, false, 200);
}

static void word_instructions_agree(void **state G_GNUC_UNUSED) {
  expect_agreement(KIND_WORDS, false, 100);
}

static void wide_integers_agree(void **state G_GNUC_UNUSED) {
  expect_agreement(KIND_WIDE, false, 60);
}

static void reordered_loops_agree(void **state G_GNUC_UNUSED) {
  Tally tally = expect_agreement(KIND_LOOPS, false, 150);
  assert_in_range(tally.reordered, 40, 150);
  assert_in_range(tally.traps, 20, 130);
}

static void fast_mode_agrees_and_keeps_the_values(void **state G_GNUC_UNUSED) {
  expect_agreement(KIND_BYTECODE, true, 50);
  expect_agreement(KIND_WORDS, true, 10);
  expect_agreement(KIND_WIDE, true, 20);
}

static void programs_agree_when_everything_misses(void **state G_GNUC_UNUSED) {
  g_setenv("OSECPU_SQUEEZE", "8", true);
  expect_agreement(KIND_BYTECODE, false, 25);
  expect_agreement(KIND_WORDS, false, 40);
  expect_agreement(KIND_WIDE, false, 5);
  g_unsetenv("OSECPU_SQUEEZE");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bytecode_agrees),
      cmocka_unit_test(word_instructions_agree),
      cmocka_unit_test(wide_integers_agree),
      cmocka_unit_test(reordered_loops_agree),
      cmocka_unit_test(fast_mode_agrees_and_keeps_the_values),
      cmocka_unit_test(programs_agree_when_everything_misses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
