#include "tests/random/compare.h"

#include "machines/vm/vm.h"
#include "program/effects.h"
#include "program/fast.h"
#include "program/print.h"
#include "tests/random/generate.h"
#include "tests/random/handlers.h"
#include "tests/random/shrink.h"

// The core sets P01 to P04 only if the program names them.
enum { REPORTED_INTEGERS = 0x30, FIRST_REPORTED_POINTER = 5 };

static const char *const kind_names[KIND_COUNT] = {"bytecode", "words", "wide", "loops"};

static Services *new_services(double timeout) {
  static char *const no_arguments[] = {NULL};
  return services_new(
      &(ServicesOptions){.arguments = no_arguments, .headless = true, .timeout = timeout});
}

// A shrunk program may never end.
static void run_on_vm(const Program *program, Outcome *outcome) {
  g_autoptr(Services) services = new_services(1);
  vm_run(program, services, NULL, outcome);
}

// A trapping instruction's destination is unspecified.
static void append_registers(GString *text, const Program *program, const Outcome *outcome) {
  bool has_trapped = outcome->trap && outcome->instruction >= 0;
  int lost = has_trapped ? integer_written(program_at(program, outcome->instruction)) : -1;
  BIG_NUMBER(value);
  for (int i = 0; i < REPORTED_INTEGERS; i++) {
    outcome_get_integer(outcome, i, value);
    if (i == lost || (!mpz_sgn(value) && outcome->integers[i].bit == 32))
      continue;
    g_string_append_printf(text, " R%02X/%d=", i, outcome->integers[i].bit);
    big_print(text, value);
  }
  for (int i = FIRST_REPORTED_POINTER; i < FIRST_UNREPORTED_POINTER; i++) {
    PointerState pointer = outcome->pointers[i];
    if (pointer.kind == POINTER_DATA)
      g_string_append_printf(text, " P%02X=%s[%" G_GINT64_FORMAT "]+%" G_GINT64_FORMAT, i,
                             type_name(pointer.type), pointer.count, pointer.index);
    else if (pointer.kind != POINTER_UNSET)
      g_string_append_printf(text, " P%02X=%s", i, pointer.kind == POINTER_DEAD ? "dead" : "code");
  }
}

static char *ending(const Program *program, const Outcome *outcome, bool with_registers) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s %d %s at %d", status_name(outcome->status), outcome->exit_code,
                  trap_name(outcome->trap), outcome->instruction);
  if (with_registers)
    append_registers(text, program, outcome);
  return g_string_free(text, false);
}

// The core checks a PADD's type only if the array's descriptor is at hand.
static bool may_trap_later(const Program *program, const Outcome *outcome) {
  return outcome->trap == TRAP_TYP_MISMATCH &&
         program_at(program, outcome->instruction)->op == OP_PADD;
}

// Both endings if they differ, or NULL.
static char *difference(const Comparison *comparison, const Program *plain, Tally *tally) {
  g_autoptr(Program) handled = comparison->has_handlers ? with_handlers(plain) : NULL;
  const Program *program = handled ? handled : plain;
  Outcome expected, actual;
  run_on_vm(program, &expected);
  if (expected.status == STATUS_STOPPED ||
      (comparison->is_squeezed && may_trap_later(program, &expected)))
    return NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(Rom) rom = translate(program, &error);
  g_autoptr(Services) services = new_services(20);
  if (!rom || !comparison->run_on_core(comparison, program, rom, services, &actual, tally, &error))
    return g_strdup(error->message);
  tally->programs++;
  tally->instructions += expected.cycles;
  tally->traps += expected.status == STATUS_TRAP;
  tally->reordered += rom->copies_length > 0;
  bool with_registers = actual.has_registers || actual.trap != TRAP_API_ERROR;
  g_autofree char *vm = ending(program, &expected, with_registers);
  g_autofree char *core = ending(program, &actual, with_registers);
  return g_str_equal(vm, core) ? NULL : g_strdup_printf("vm:   %s\ncore: %s", vm, core);
}

static bool differs(const Program *program, void *comparison) {
  g_autofree char *text = difference(comparison, program, &(Tally){0});
  return text;
}

// NULL if there is no difference.
static char *explain(const Comparison *comparison, const Program *program, Tally *tally) {
  g_autofree char *whole = difference(comparison, program, tally);
  if (!whole)
    return NULL;
  g_autoptr(Program) small = shrink_program(program, differs, (void *)comparison);
  g_autofree char *endings = difference(comparison, small, &(Tally){0});
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s%s%s, seed %u:\n%s\nShrunk:\n", kind_names[comparison->kind],
                  comparison->is_fast ? " in fast mode" : "",
                  comparison->has_handlers ? " with handlers" : "", comparison->seed, whole);
  g_autoptr(Program) handled = comparison->has_handlers ? with_handlers(small) : NULL;
  program_print(text, handled ? handled : small);
  g_string_append(text, endings);
  return g_string_free(text, false);
}

static bool has_same_values(const Outcome *safe, const Outcome *fast) {
  for (int i = 0; i < REPORTED_INTEGERS; i++)
    if (safe->integers[i].bit && safe->integers[i].value != fast->integers[i].value)
      return false;
  return fast->status == STATUS_EXIT && fast->exit_code == safe->exit_code;
}

// Fast mode leaves undefined what a program does after a check of a width would have failed.
static char *compare_fast(const Comparison *comparison, Program *program, Tally *tally) {
  Outcome safe, fast;
  run_on_vm(program, &safe);
  if (safe.trap == TRAP_BAD_BITS || safe.trap == TRAP_BITS_RANGE_OVER)
    return NULL;
  program_make_fast(program);
  run_on_vm(program, &fast);
  if (safe.status == STATUS_EXIT && !has_same_values(&safe, &fast))
    return g_strdup_printf("%s, seed %u: the vm gives other values in fast mode",
                           kind_names[comparison->kind], comparison->seed);
  return explain(comparison, program, tally);
}

static Program *generate(ProgramKind kind, uint32_t seed) {
  switch (kind) {
  case KIND_WORDS: return generate_word_program(seed, NULL);
  case KIND_WIDE: return generate_wide_program(seed);
  case KIND_LOOPS: return generate_loop_program(seed);
  default: return generate_program(seed, NULL);
  }
}

char *compare_with_vm(const Comparison *comparison, Tally *tally) {
  g_autoptr(Program) program = generate(comparison->kind, comparison->seed);
  return comparison->is_fast ? compare_fast(comparison, program, tally)
                             : explain(comparison, program, tally);
}
