// Arbitrary native words must do on both cores what they do on a plain model, and take as long as
// the manual says. `make differential` is the long run, and `make mutation` tests this test.
#include "tests/core/lockstep.h"
#include <glib.h>
#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

enum { SEEDS = 400, MOST_SEEDS = 2000, SEEDS_WITHOUT_TAGS = 60 };

static WordTally tally;

static void expect_agreement(bool has_tags, uint32_t first, uint32_t end) {
  for (uint32_t seed = first; seed < end; seed++) {
    g_autofree char *report = compare_with_model(has_tags, seed, &tally);
    if (report)
      fprintf(stderr, "%s\n", report);
    assert_null(report);
  }
}

static void the_core_does_what_the_model_does(void **state G_GNUC_UNUSED) {
  expect_agreement(true, 0, SEEDS);
  expect_agreement(false, 0, SEEDS_WITHOUT_TAGS);
  assert_true(tally.overruled >= 100);
  for (int trap = OSE_TRAP_ILLEGAL_WORD; trap <= OSE_TRAP_STACK_ALLOC_ERROR; trap++)
    assert_true(tally.traps[trap] >= 100);
}

static void every_fault_that_is_no_violation_was_met(void **state G_GNUC_UNUSED) {
  assert_true(tally.traps[OSE_HELD] >= 100 && tally.traps[OSE_STORED] >= 100);
  assert_true(tally.traps[OSE_TRAP_BUS_ERROR] >= 100 && tally.traps[OSE_TRAP_BUS_TIMEOUT] >= 2);
  for (Deed deed = 0; deed < DEEDS; deed++)
    assert_true(tally.interrupted[deed] >= 10);
}

static void every_lane_of_both_buses_was_read_and_written(void **state G_GNUC_UNUSED) {
  const int lanes[] = {1, 2, 4, 8, 3, 12, 15};
  for (Route route = ROUTE_BUILT_IN; route <= ROUTE_WISHBONE; route++)
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(lanes); i++)
      assert_true(tally.bus[route][i % 2][lanes[i / 2]] >= 10);
}

// Not every result can be the address of a descriptor or of code, since the test has to go on.
static bool reads(Deed deed, int operand) {
  if (deed == DOES_SET_DESCRIPTOR || deed == DOES_SET_CODE)
    return operand == 1;
  bool has_no_source = deed == DOES_CONSTANT || deed == DOES_POINT || deed == DOES_NOTHING;
  bool has_only_a = deed == DOES_GET_TAG || deed == DOES_GET || deed == DOES_MOVE ||
                    deed == DOES_JUMP || deed == DOES_OUT;
  return !has_no_source && deed != DOES_READ && (operand == 0 || !has_only_a);
}

// One that has not been met yet, or NULL.
static char *missing_pair(void) {
  for (Deed producer = 0; producer < PRODUCERS; producer++)
    for (Deed user = 0; user < DEEDS; user++)
      for (int operand = 0; operand < 2; operand++)
        for (int distance = 0; distance < FARTHEST_PRODUCER; distance++)
          if (reads(user, operand) && !tally.pairs[producer][user][operand][distance])
            return g_strdup_printf("deed %d never fed operand %d of deed %d from %d words before",
                                   producer, operand, user, distance + 1);
  return NULL;
}

// The rarest pairs may take more seeds.
static void every_result_met_every_use_at_every_distance(void **state G_GNUC_UNUSED) {
  for (uint32_t seed = SEEDS;; seed++) {
    g_autofree char *missing = missing_pair();
    if (!missing)
      return;
    if (seed == MOST_SEEDS)
      fail_msg("%s", missing);
    expect_agreement(true, seed, seed + 1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_core_does_what_the_model_does),
      cmocka_unit_test(every_fault_that_is_no_violation_was_met),
      cmocka_unit_test(every_lane_of_both_buses_was_read_and_written),
      cmocka_unit_test(every_result_met_every_use_at_every_distance),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
