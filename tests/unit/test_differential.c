// Seeded random programs must end the same way on the vm and on the RTL, which starts from random
// memory. A difference is shrunk and printed. FIRST_SEED and SEEDS choose a longer run.
#include "program/fast.h"
#include "program/print.h"
#include "sim/machine.h"
#include "tests/random/generate.h"
#include "tests/random/shrink.h"
#include "vm/vm.h"
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { REPORTED_REGISTERS = 0x30 };

static uint32_t setting(const char *name, uint32_t otherwise) {
  const char *text = getenv(name);
  return text ? strtoul(text, NULL, 10) : otherwise;
}

// A shrunk program may never end.
static Services *new_services(double timeout) {
  static char *const no_arguments[] = {NULL};
  return services_new(
      &(ServicesOptions){.arguments = no_arguments, .headless = true, .timeout = timeout});
}

static void append_ending(GString *text, const Outcome *outcome, bool with_registers) {
  g_string_append_printf(text, "%s %d %s at %d\n", status_name(outcome->status), outcome->exit_code,
                         outcome->trap ? trap_name(outcome->trap) : "", outcome->instruction);
  for (int i = 0; with_registers && i < REPORTED_REGISTERS; i++)
    g_string_append_printf(text, "R%02X=%d/%d ", i, outcome->integers[i].value,
                           outcome->integers[i].bit);
}

// Both endings if they differ, or NULL.
static char *difference(const Program *program, uint32_t seed) {
  g_autoptr(Services) for_vm = new_services(1), for_rtl = new_services(20);
  Outcome expected, actual;
  vm_run(program, for_vm, NULL, &expected);
  if (expected.status == STATUS_STOPPED)
    return NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(Rom) rom = translate(program, &error);
  if (!rom ||
      !rtl_run(&(RtlOptions){.seed = (int)seed + 1}, program, rom, for_rtl, &actual, &error))
    return g_strdup(error->message);

  bool with_registers = actual.has_registers || actual.trap != expected.trap;
  g_autoptr(GString) vm = g_string_new(NULL), rtl = g_string_new(NULL);
  append_ending(vm, &expected, with_registers);
  append_ending(rtl, &actual, with_registers);
  return g_string_equal(vm, rtl) ? NULL : g_strdup_printf("vm: %s\nrtl: %s", vm->str, rtl->str);
}

static bool differs(const Program *program, void *seed) {
  g_autofree char *text = difference(program, *(uint32_t *)seed);
  return text;
}

static void both_models_agree(void **state) {
  (void)state;
  uint32_t first = setting("FIRST_SEED", 0), end = first + setting("SEEDS", 300);
  for (uint32_t seed = first; seed < end; seed++) {
    g_autoptr(Program) program = generate_program(seed);
    if (!differs(program, &seed))
      continue;
    g_autoptr(Program) small = shrink_program(program, differs, &seed);
    g_autoptr(GString) listing = g_string_new(NULL);
    program_print(listing, small);
    g_autofree char *endings = difference(small, seed);
    fprintf(stderr, "%s%s\n", listing->str, endings);
    fail_msg("seed %u", seed);
  }
}

static void expect_same_values(const Outcome *safe, const Outcome *fast, uint32_t seed) {
  if (fast->status != STATUS_EXIT || fast->exit_code != safe->exit_code)
    fail_msg("seed %u ends another way", seed);
  for (int i = 0; i < REPORTED_REGISTERS; i++)
    if (safe->integers[i].bit && safe->integers[i].value != fast->integers[i].value)
      fail_msg("seed %u leaves another R%02X", seed, i);
}

static void fast_mode_gives_the_same_values(void **state) {
  (void)state;
  uint32_t first = setting("FIRST_SEED", 0), end = first + setting("SEEDS", 60), exits = 0;
  for (uint32_t seed = first; seed < end; seed++) {
    g_autoptr(Program) program = generate_program(seed);
    g_autoptr(Services) for_safe = new_services(1), for_vm = new_services(20),
                        for_rtl = new_services(20);
    Outcome safe, fast;
    vm_run(program, for_safe, NULL, &safe);
    if (safe.status != STATUS_EXIT)
      continue;
    exits++;
    program_make_fast(program);
    vm_run(program, for_vm, NULL, &fast);
    expect_same_values(&safe, &fast, seed);
    g_autoptr(Rom) rom = translate(program, NULL);
    assert_true(rom && rtl_run(&(RtlOptions){.seed = 1}, program, rom, for_rtl, &fast, NULL));
    expect_same_values(&safe, &fast, seed);
  }
  assert_true(exits > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(both_models_agree),
                                     cmocka_unit_test(fast_mode_gives_the_same_values)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
