// The random programs keep their promises on the vm, and the shrinker finds small failures.
#include "front/ose/ose.h"
#include "machines/vm/vm.h"
#include "program/opcode.h"
#include "program/print.h"
#include "program/verify.h"
#include "program/word.h"
#include "tests/random/generate.h"
#include "tests/random/shrink.h"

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

// `traps` has a bit for each one that must occur.
static void expect_built_endings(Program *generate(uint32_t, Ending *), uint32_t traps) {
  uint32_t exits = 0;
  for (uint32_t seed = 0; seed < seed_count(); seed++) {
    Ending ending;
    g_autoptr(Program) program = generate(seed, &ending);
    Outcome outcome = run(program);
    if (outcome.status != (ending.trap ? STATUS_TRAP : STATUS_EXIT) ||
        (ending.trap && (outcome.trap != ending.trap || outcome.instruction != ending.instruction)))
      fail_msg("seed %u: trap %d at %d, not %d at %d", seed, outcome.trap, outcome.instruction,
               ending.trap, ending.instruction);
    bool may_fill_stack = ending.trap == TRAP_STACK_ALLOC_ERROR;
    assert_in_range(outcome.cycles, 20, may_fill_stack ? 200000 : 6000);
    exits += !ending.trap;
    traps &= ~(1U << ending.trap);
  }
  assert_in_range(exits, seed_count() * 0.58, seed_count() * 0.75);
  assert_int_equal(traps, 0);
}

// The other traps need a limit of the core, a device or a hand-made native word.
static void programs_end_as_they_were_built_to(void **state) {
  (void)state;
  expect_built_endings(generate_program, (2U << TRAP_MFREE_ERROR) - 1 - (1U << TRAP_BAD_ACCESS) -
                                             (1U << TRAP_ILLEGAL_WORD) + (1U << TRAP_API_ERROR));
  expect_built_endings(generate_word_program, 1U << TRAP_BAD_ACCESS | 1U << TRAP_ABORT);
}

typedef struct {
  uint64_t widths;
  uint32_t prefixes, types, modes;
  bool seen, conditional;
} Use;

static void note_uses(Use *uses, const Program *program) {
  for (int i = 1; i < program_length(program); i++) {
    const Instruction *instruction = program_at(program, i);
    Use *use = &uses[instruction->op];
    use->seen = true;
    use->conditional |= program_at(program, i - 1)->op == OP_CND;
    use->prefixes |= instruction->prefixes;
    use->types |= 1 << instruction->type;
    use->modes |= 1U << (instruction->mode % 32);
    use->widths |= UINT64_C(1) << (instruction->bit % 64);
  }
}

static void expect_every_operand(const OpcodeInfo *info, Use use) {
  bool is_word = is_word_instruction(info->op),
       is_vptr = info->op == OP_PLMEM || info->op == OP_PSMEM;
  uint32_t types = is_word ? 0xFC : is_vptr ? 1 << TYPE_VPTR : 0x3FFFFC;
  for (const Operand *const *at = info->operands->listing; *at; at++) {
    const Operand *operand = *at;
    if (operand->kind == OPERAND_TYPE)
      assert_int_equal(use.types & types, types);
    if (operand->offset == offsetof(Instruction, mode) && operand->limit < 32)
      assert_int_equal(use.modes, (1U << operand->limit) - 1);
    if (operand->offset == offsetof(Instruction, bit) && operand->kind == OPERAND_WIDTH &&
        info->op < OP_ENTER && (use.widths | 1) != 0x1FFFFFFFF)
      fail_msg("%s lacks a width", info->name);
  }
}

// These have tests of their own, in tests/firmware and in test_siege.c.
static bool is_for_compartments(Opcode op) {
  return op == OP_WINVOKE || (op >= OP_WENTRY && op <= OP_WCOMPARTMENT);
}

static void programs_cover_the_instruction_set(void **state) {
  (void)state;
  Use uses[OP_REM + 1] = {0};
  for (uint32_t seed = 0; seed < 800; seed++) {
    g_autoptr(Program) program = generate_program(seed, NULL);
    g_autoptr(Program) words = generate_word_program(seed, NULL);
    note_uses(uses, program);
    note_uses(uses, words);
  }
  for (Opcode op = 0; op <= OP_REM; op++) {
    const OpcodeInfo *info = opcode_info(op);
    if (!info || is_for_compartments(op))
      continue;
    if (!uses[op].seen)
      fail_msg("no program has %s", info->name);
    assert_int_equal(uses[op].prefixes, info->prefixes);
    assert_true(uses[op].conditional || op <= OP_LB || op == OP_CND || op == OP_DATA ||
                op == OP_REM || is_word_instruction(op));
    expect_every_operand(info, uses[op]);
  }
}

static void a_seed_gives_one_program_and_a_file_keeps_it(void **state) {
  (void)state;
  for (uint32_t seed = 0; seed < 40; seed++) {
    g_autoptr(Program) first = generate_program(seed, NULL);
    g_autoptr(Program) second = generate_program(seed, NULL);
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
  g_autoptr(Program) program = generate_program(1, NULL);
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
