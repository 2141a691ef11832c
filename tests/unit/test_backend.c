// Back-end code: reading, writing, printing, and the verifier's messages.
#include "front/ose/backend.h"
#include "front/ose/ose.h"
#include "program/opcode.h"
#include "program/verify.h"
#include "tests/encode/nibbles.h"
#include "tests/random/generate.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

// clang-format off
static const FileCase cases[] = {
  {"00 2BF1 88 94 11 28 80",     "LIMM(8, R01, -1); ADD(8, R02, R01, R01); NOP();"},
  {"00 F 2 6 0 3  2 86 0 4  2 DFF 0 1 0", "LIMM(3, R00, -2); LIMM(4, R00, 6); LIMM(1, R00, -1);*"},
  {"00 2 70 0 1  2 7 71 2 80 0 88", "LIMM(1, R00, 0); LIMM(8, R00, -128);*"},
  {"00CF EE7FF188 76000002 FFFFF788 00000005 76000001 76000020", "REM(2047, 8); LIMM(32, R01, 5);"},
  {"00 AF1 AF0 9A 1 2 3 4",      "PREFIX_2F(0); PREFIX_2F(1); DIV(4, R03, R01, R02);"},
  {"00 88 1 2 0 3 4  89 1 2 3 4 0", "LMEM(4, R03, SINT8, P01); SMEM(2, R01, SINT16, P03);"},
  {"00 8E 1 2 3 4 5  A0 1 2 3 4 5", "PADD(4, P05, SINT8, P01, R03); CMPE(5, 3, R04, R01, R02);"},
  {"00 B0 1 2 3 4 5  B3 1 2 3 4 5", "TALLOC(P05, R01, 2, R03, 4); MFREE(P01, R02, 3, R04, 5);"},
  {"00 BC 1 2 3 4 A0 0",         "ENTER(1, 2, 3, 4, 32);*"},
  {"00 AE 8A 3 D8  AE 87 1 FFFFFFFF", "DATA(SINT2, -1, 1, -2); DATA(UINT32, 4294967295);*"},
  {"00 C40 0 6 1 A0  C40 1 1 86 1 C40", "FLIMM0(32, F01, -2); FLIMM3(64, F01, 0x3fc5555555555555);*"},
  {"00 C40 2 80000000 1 A0",     "FLIMM2(32, F01, 0x80000000);*"},
  {"00 C42 1 2 3 A0  C43 1 A0 2 3", "CNVIF(32, 2, F03, R01); CNVFI(3, 32, R02, F01);"},
  {"00 CFD 4 1  2 0 0 0",        "LIDR(1, -4); LIMM(0, R00, 0);*"},
  {"00 2 7 89 EFFFFFFFF 1 A4",   "LIMM(36, R01, -4294967297);*"},
  {"00 8A 1 1 0 2  8F 1 2 6 3 A0", "PLMEM(P02, VPTR, P01); PDIF(32, R03, SINT32, P01, P02);*"},
  // The reader's errors.
  {"",                           "a.ose: error: there is no code after the signature"},
  {"05",                         "*unknown kind of file: 05 E2 is followed by 05"},
  {"00 0 97",                    "a.ose: error: unknown opcode 17, at instruction 1"},
  {"00 0F",                      "*cut off*"},
  {"00 AE 6 2 00000001",         "*cut off*"},
  {"00 2 7 89 000000001 0 1",    "*more than 32 bits*"},
  {"00 AE 1 0",                  "*DATA has an unknown type*"},
  {"00 AE 2 788 33333334",       "*limit of 8388608 elements*"},
  {"00 88 1 2 1 3 4",            "*reserved operand is not 0*"},
  {"00 AF 3 0",                  "*unknown prefix*"},
  {"00 AF 0 AF 0",               "*prefix is repeated*"},
  {"00 0 AF 0",                  "*ends with a prefix"},
  {"00 C40 4",                   "*mode above 3*"},
  {"00 C40 1 1 0 1 A0",          "*denominator of 0*"},
  // The verifier's.
  {"00",                         "a.ose: error: the program has no instructions"},
  {"00 0 2 1 C40 1",             "a.ose: error: there is no register R40; the last is R3F\n"
                                 "  instruction 1: LIMM(1, R40, 1);"},
  {"00 CFD 8C 0  2 1 0 74 1001", "a.ose:12: error: the width is 4097; integers have 1 to 4096 bits\n*"},
  {"00 94 1 2 3 0",              "*the width is 0*"},
  {"00 A0 1 2 0 3 1",            "*the source width is 0*"},
  {"00 C50 1 2 3 90",            "*the width is 16; floats have 32 or 64 bits*"},
  {"00 94 1 2 BF 4",             "*R3F cannot be the destination of ADD*"},
  {"00 89 BF 4 1 2 0",           "*R3F cannot be the source of SMEM*"},
  {"00 9E BF 1",                 "*P3F cannot be the source of PCP*"},
  {"00 C42 1 2 BF A0",           "*F3F cannot be the destination of CNVIF*"},
  {"00 93 1 2 3 4",              "*SBX takes its count only from R3F*"},
  {"00 BD 0 0 B1 0 0 0",         "*the pointer count is 49*"},
  {"00 AF 2 94 1 2 3 4",         "*ADD does not take prefix 2F-2*"},
  {"00 AF 0 AF 2 89 1 4 1 2 0",  "*SMEM takes only one prefix*"},
  {"00 4 1",                     "*CND needs an instruction after it*"},
  {"00 4 1 CFE 0 0",             "*CND cannot come before REM*"},
  {"00 1 74 1000 0",             "*label number 4096 is outside*"},
  {"00 1 1 4",                   "*label opt 4*"},
  {"00 1 1 0  1 1 1",            "*label L1 is defined twice*"},
  {"00 3 1 BF",                  "*label L1 is not defined*"},
  {"00 1 1 0  3 1 5",            "*label L1 has opt 0*"},
  {"00 3 1 BF  1 1 1  1 2 1  CFE 0 0  AE 2 0", "*label L1 names data*"},
  {"00 3 1 BF  1 1 1  1 2 0  AE 2 0", "PLIMM(P3F, L1); *"},
};
// clang-format on

static void files_read_as_the_manual_says(void **state) {
  (void)state;
  assert_int_equal(failing_cases(cases, G_N_ELEMENTS(cases)), 0);
}

static void revision_1_is_refused_by_name(void **state) {
  (void)state;
  g_autoptr(GBytes) old = g_bytes_new_static("\x05\xE1\x51", 3);
  g_autoptr(GBytes) other = g_bytes_new_static("\x05", 1);
  g_autofree char *message = read_as_text(old);
  assert_non_null(strstr(message, "revision 1"));
  assert_true(ose_recognise(old));
  assert_false(ose_recognise(other));
}

static void numbers_survive_at_every_width(void **state) {
  (void)state;
  for (int bit = 0; bit < 32; bit++)
    for (uint32_t near = (1U << bit) - 2; near != (1U << bit) + 2; near++) {
      g_autoptr(GByteArray) bytes = g_byte_array_new();
      BitWriter out = {.bytes = bytes};
      hh4_write_unsigned(&out, near);
      hh4_write_signed(&out, near);
      hh4_write_signed(&out, -near);
      BitReader in = bit_reader(bytes->data, bytes->len);
      assert_int_equal(hh4_read_unsigned(&in), near);
      assert_int_equal(hh4_read_signed(&in), (int32_t)near);
      assert_int_equal(hh4_read_signed(&in), (int32_t)-near);
      assert_int_equal(in.at, out.at);
    }
}

static void every_opcode_is_found_by_name(void **state) {
  (void)state;
  for (uint32_t op = 0; op <= OP_REM; op++)
    if (opcode_info(op))
      assert_ptr_equal(opcode_named(opcode_info(op)->name), opcode_info(op));
  assert_null(opcode_named("AD"));
}

static void the_start_pointers_follow_label_numbers(void **state) {
  (void)state;
  g_autoptr(GBytes) file = file_of_nibbles("00 1 5 1 AE 2 0  1 4 0  1 3 1 1 2 1 AE 3 0");
  g_autoptr(Program) program = ose_read("a.ose", file, NULL);
  assert_true(program_verify(program, NULL));
  assert_memory_equal(program->start_label, ((int[]){2, 3, 5, -1}), sizeof program->start_label);
  assert_memory_equal(program->data_at, ((int[]){-1, -1, 5, 5, -1, 1}), 6 * sizeof(int));
  assert_memory_equal(program->label_at, ((int[]){-1, -1, 4, 3, 2, 0}), 6 * sizeof(int));
}

static void a_message_quotes_the_source_and_names_the_label(void **state) {
  (void)state;
  g_autoptr(Program) program = program_new("a.oas", "NOP();\nJMP(away);\n");
  program_name_label(program, 7, g_strdup("away"));
  program_append(program, (Instruction){OP_PLIMM, .dest = P3F, .label = 7, .line = 2});
  g_autoptr(GError) error = NULL;
  assert_false(program_verify(program, &error));
  assert_string_equal(error->message, "a.oas:2: error: label away is not defined\n  JMP(away);");
}

// Takes over the instruction's items.
static void assert_rejected(Instruction instruction, const char *pattern) {
  g_autoptr(Program) program = program_new("a", NULL);
  program_append(program, instruction);
  g_autoptr(GError) error = NULL;
  assert_false(program_verify(program, &error));
  assert_true(g_pattern_match_simple(pattern, error->message));
}

static void what_no_file_can_hold_is_rejected_too(void **state) {
  (void)state;
  GArray *items = g_array_append_vals(g_array_new(false, false, 4), (int32_t[9]){-8, 8}, 9);
  assert_rejected((Instruction){OP_DATA, .type = 8, .items = items},
                  "*element 1 is 8, which does not fit SINT4*DATA(SINT4, -8, 8, *0, ...);");
  assert_rejected((Instruction){OP_DATA, .type = -1}, "*needs an integer type*");
  assert_rejected((Instruction){.op = 0x1234}, "*unknown opcode 1234*");
  assert_rejected((Instruction){OP_PLIMM, .label = -1}, "*label number -1*");
}

static void the_writer_pads_at_the_front(void **state) {
  (void)state;
  g_autoptr(GBytes) spacious = file_of_nibbles("00 F CFE 81 82 83 E040");
  g_autoptr(GBytes) expected = file_of_nibbles("00 F CFE 1 2 3 C40");
  g_autoptr(Program) program = ose_read("a.ose", spacious, NULL);
  g_autoptr(GBytes) written = ose_write(program);
  assert_true(g_bytes_equal(written, expected));
}

static void a_prefix_carries_between_runs_of_nibbles(void **state) {
  (void)state;
  g_autoptr(Program) program = program_new("a.ask", NULL);
  Instruction origin = {.line = 3};
  Place place = {.path = "a.ask"};
  assert_true(ose_read_nibbles(program, (uint8_t[]){0xAF, 0x1F}, 3, &origin, place, NULL));
  assert_true(ose_read_nibbles(program, (uint8_t[]){0x94, 0x12, 0x34}, 6, &origin, place, NULL));
  assert_int_equal(program_length(program), 1);
  assert_int_equal(program_at(program, 0)->prefixes, PREFIX_1);
  assert_int_equal(program_at(program, 0)->line, 3);
  assert_int_equal(origin.prefixes, 0);
}

static void damaged_code_is_read_or_refused(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int refused = 0, rounds = 600;
  g_autoptr(Program) program = generate_program(1, NULL);
  g_autoptr(GBytes) whole = ose_write(program);
  for (int round = 0; round < rounds; round++) {
    size_t size = g_bytes_get_size(whole) - (round % 2 ? round : 0);
    uint8_t *bytes = g_memdup2(g_bytes_get_data(whole, NULL), size);
    bytes[g_rand_int(random) % size] = g_rand_int(random);
    g_autoptr(GBytes) file = g_bytes_new_take(bytes, size);
    g_autofree char *text = read_as_text(file);
    refused += g_str_has_prefix(text, "a.ose");
  }
  assert_in_range(refused, rounds / 2, rounds - 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(files_read_as_the_manual_says),
      cmocka_unit_test(revision_1_is_refused_by_name),
      cmocka_unit_test(numbers_survive_at_every_width),
      cmocka_unit_test(every_opcode_is_found_by_name),
      cmocka_unit_test(the_start_pointers_follow_label_numbers),
      cmocka_unit_test(a_message_quotes_the_source_and_names_the_label),
      cmocka_unit_test(what_no_file_can_hold_is_rejected_too),
      cmocka_unit_test(the_writer_pads_at_the_front),
      cmocka_unit_test(a_prefix_carries_between_runs_of_nibbles),
      cmocka_unit_test(damaged_code_is_read_or_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
