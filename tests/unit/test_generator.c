// The random programs keep their promises on the vm, and the shrinker finds small failures.
#include "ose/ose.h"
#include "program/opcode.h"
#include "program/print.h"
#include "program/verify.h"
#include "program/word.h"
#include "tests/random/generate.h"
#include "tests/random/shrink.h"
#include "vm/vm.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static uint32_t seed_count(void) {
  const char *count = getenv("SEEDS");
  return count ? strtoul(count, NULL, 10) : 400;
}

static Outcome run(const Program *program) {
  ServicesOptions options = {.arguments = (char *[]){NULL}, .headless = true, .timeout = 10};
  g_autoptr(Services) services = services_new(&options);
  Outcome outcome;
  vm_run(program, services, NULL, &outcome);
  return outcome;
}

static char *listing(const Program *program) {
  GString *text = g_string_new(NULL);
  program_print(text, program);
  return g_string_free(text, false);
}

static void programs_end_as_they_were_built_to(void **state) {
  (void)state;
  uint32_t endings[TRAP_COUNT] = {0};
  for (uint32_t seed = 0; seed < seed_count(); seed++) {
    Ending ending;
    g_autoptr(Program) program = generate_program_and_ending(seed, &ending);
    Outcome outcome = run(program);
    if (outcome.status != (ending.trap ? STATUS_TRAP : STATUS_EXIT) ||
        (ending.trap && (outcome.trap != ending.trap || outcome.instruction != ending.instruction)))
      fail_msg("seed %u: trap %d at %d, not %d at %d", seed, outcome.trap, outcome.instruction,
               ending.trap, ending.instruction);
    assert_in_range(outcome.cycles, 20, 5000);
    endings[ending.trap]++;
  }
  assert_in_range(endings[TRAP_NONE], seed_count() * 0.58, seed_count() * 0.75);
  // The others need a file, a limit of the core, a device, C or a hand-made native word.
  for (Trap trap = 1; trap <= TRAP_MFREE_ERROR; trap++)
    if (trap != TRAP_BAD_ACCESS)
      assert_int_not_equal(endings[trap], 0);
}

typedef struct {
  uint32_t prefixes, types;
  uint64_t widths;
  bool seen, conditional;
} Use;

// The generator makes only what the original VM runs. The rest has tests of its own.
static bool is_extension(Opcode op) {
  return is_word_instruction(op) || (op >= OP_PLMEM && op <= OP_PNULL) || op == OP_PDIF ||
         (op >= OP_PCMPE && op <= OP_PCMPG) || (op >= OP_PUSH && op <= OP_PPOP);
}

static void programs_cover_the_instruction_set(void **state) {
  (void)state;
  Use uses[OP_REM + 1] = {0};
  for (uint32_t seed = 0; seed < 400; seed++) {
    g_autoptr(Program) program = generate_program(seed);
    for (int i = 1; i < program_length(program); i++) {
      const Instruction *instruction = program_at(program, i);
      Use *use = &uses[instruction->op];
      use->seen = true;
      use->conditional |= program_at(program, i - 1)->op == OP_CND;
      use->prefixes |= instruction->prefixes;
      use->types |= 1 << instruction->type;
      use->widths |= UINT64_C(1) << (instruction->bit % 64);
    }
  }
  for (Opcode op = 0; op <= OP_REM; op++) {
    if (!opcode_info(op) || is_extension(op))
      continue;
    assert_true(uses[op].seen);
    assert_int_equal(uses[op].prefixes, opcode_info(op)->prefixes);
    assert_true(uses[op].conditional || op <= OP_LB || op == OP_CND || op == OP_DATA ||
                op == OP_REM);
    if (op >= OP_LMEM && op <= OP_TSTNZ && op != OP_PCP)
      assert_int_equal(uses[op].widths, 0x1FFFFFFFE);
    if (op >= OP_LMEM && op <= OP_PADD)
      assert_int_equal(uses[op].types, 0x3FFFFC);
  }
}

static void a_seed_gives_one_program_and_a_file_keeps_it(void **state) {
  (void)state;
  for (uint32_t seed = 0; seed < 40; seed++) {
    g_autoptr(Program) first = generate_program(seed);
    g_autoptr(Program) second = generate_program(seed);
    g_autoptr(GBytes) file = ose_write(second);
    g_autoptr(Program) read = ose_read("file", file, NULL);
    g_autofree char *expected = listing(first), *actual = listing(read);
    assert_string_equal(actual, expected);
  }
}

static bool multiplies_and_then_stores(const Program *program, void *context) {
  (void)context;
  bool multiplied = false;
  for (int i = 0; i < program_length(program); i++) {
    if (multiplied && program_at(program, i)->op == OP_SMEM)
      return true;
    multiplied |= program_at(program, i)->op == OP_MUL;
  }
  return false;
}

static void shrinking_leaves_only_the_cause(void **state) {
  (void)state;
  g_autoptr(Program) program = generate_program(1);
  assert_true(multiplies_and_then_stores(program, NULL));
  g_autoptr(Program) small = shrink_program(program, multiplies_and_then_stores, NULL);
  assert_int_equal(program_length(small), 2);
  assert_true(multiplies_and_then_stores(small, NULL));
  assert_int_equal(program_at(small, 0)->prefixes | program_at(small, 1)->prefixes, 0);
}

static bool has_a_constant_in_balanced_frames(const Program *program, void *context) {
  (void)context;
  int depth = 0, constants = 0;
  for (int i = 0; i < program_length(program); i++) {
    Opcode op = program_at(program, i)->op;
    depth += (op == OP_ENTER) - (op == OP_LEAVE);
    constants += op == OP_LIMM;
  }
  return depth == 0 && constants > 0;
}

static void shrinking_removes_both_ends_of_a_frame(void **state) {
  (void)state;
  g_autoptr(Program) program = program_new("frame", NULL);
  program_append(program, (Instruction){.op = OP_ENTER});
  program_append(program, (Instruction){OP_LIMM, .bit = 8, .value = 5});
  program_append(program, (Instruction){.op = OP_LEAVE});
  g_autoptr(Program) small = shrink_program(program, has_a_constant_in_balanced_frames, NULL);
  g_autofree char *text = listing(small);
  assert_string_equal(text, "LIMM(8, R00, 0);\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_end_as_they_were_built_to),
      cmocka_unit_test(programs_cover_the_instruction_set),
      cmocka_unit_test(a_seed_gives_one_program_and_a_file_keeps_it),
      cmocka_unit_test(shrinking_leaves_only_the_cause),
      cmocka_unit_test(shrinking_removes_both_ends_of_a_frame),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
