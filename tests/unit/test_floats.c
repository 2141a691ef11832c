// The core's float routines must give the same bits as the host's arithmetic, on edge values and on
// seeded random ones. ROUNDS chooses a longer run.
#include "front/assemble/assemble.h"
#include "program/opcode.h"
#include "program/verify.h"
#include "program/word.h"
#include "sim/machine.h"
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { CASES = 1500, CASE_WORDS = 6, SERVICES_OF_A_WIDTH = SERVICE_ADD64 - SERVICE_ADD32 };

// It ends with the number of cases that passed in R00.
static const char checker[] =
    "PLIMM(P01, cases); LB(0, next);\n"
    "#define TAKE(r) LMEM(32, r, SINT32, P01); LIMM(32, R3F, 1); PADD(32, P01, SINT32, P01, R3F);\n"
    "#define END_IF(test, a, b) test(32, 32, R3F, a, b); CND(R3F); PLIMM(P3F, end);\n"
    "TAKE(R30) TAKE(R31) TAKE(R32) TAKE(R33) TAKE(R01) TAKE(R02) WRUNTIME(0);\n"
    "END_IF(CMPNE, R30, R01) END_IF(CMPNE, R31, R02)\n"
    "LIMM(32, R3F, 1); ADD(32, R00, R00, R3F); LIMM(32, R03, 1500); END_IF(CMPE, R00, R03)\n"
    "PLIMM(P3F, next); LB(1, cases); DATA(SINT32, 0); LB(0, end);\n";

static uint64_t random_bits(GRand *random) {
  return (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
}

// Long runs of ones and zeros make ties, carries and cancellation likely.
static uint64_t random_fraction(GRand *random) {
  uint64_t run = UINT64_MAX << g_rand_int_range(random, 0, 64);
  uint64_t bit = UINT64_C(1) << g_rand_int_range(random, 0, 64);
  const uint64_t choices[] = {0,
                              UINT64_MAX,
                              bit,
                              run,
                              ~run,
                              run ^ bit,
                              random_bits(random) & run,
                              random_bits(random),
                              random_bits(random)};
  return choices[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))];
}

static uint64_t random_real(GRand *random, bool is_double, uint64_t other) {
  int bits = is_double ? 52 : 23, top = is_double ? 0x7FF : 0xFF, near = (int)(other >> bits & top);
  int bias = top / 2, any = g_rand_int_range(random, 0, top);
  const int centres[] = {0,
                         top,
                         bias,
                         bias + 31,
                         bias + 60,
                         bias - 127,
                         bias + 127,
                         bias / 2,
                         bias + bias / 4,
                         bits + 8,
                         near,
                         near,
                         bias - near,
                         near + bias,
                         near - bias,
                         top + bias - near,
                         any};
  int spread = g_rand_boolean(random) ? 1 : g_rand_boolean(random) ? 3 : bits + 14;
  int exponent = centres[g_rand_int_range(random, 0, G_N_ELEMENTS(centres))] +
                 g_rand_int_range(random, -spread, spread + 1);
  uint64_t fraction = random_fraction(random) ^ (g_rand_int_range(random, 0, 4) ? 0 : other);
  uint64_t sign = g_rand_boolean(random) ? top + 1 : 0;
  return (sign | CLAMP(exponent, 0, top)) << bits | (fraction & ((UINT64_C(1) << bits) - 1));
}

static uint64_t bits_of(double value, bool is_double) {
  return real_to_bits(is_double ? REAL_DOUBLE : REAL_SINGLE, isnan(value) ? NAN : value);
}

static uint64_t on_the_host(int service, bool is_double, uint64_t a_bits, uint64_t b_bits) {
  RealMode mode = is_double ? REAL_DOUBLE : REAL_SINGLE;
  double a = real_from_bits(mode, a_bits), b = real_from_bits(mode, b_bits);
  switch (service) {
  case SERVICE_ADD32: return bits_of(is_double ? a + b : (float)a + (float)b, is_double);
  case SERVICE_SUB32: return bits_of(is_double ? a - b : (float)a - (float)b, is_double);
  case SERVICE_MUL32: return bits_of(is_double ? a * b : (float)a * (float)b, is_double);
  case SERVICE_DIV32: return bits_of(is_double ? a / b : (float)a / (float)b, is_double);
  case SERVICE_COMPARE32:
    return a == b ? REAL_EQUAL : a > b ? REAL_GREATER : a < b ? REAL_LESS : REAL_UNORDERED;
  case SERVICE_FROM_INT32: return bits_of((int32_t)a_bits, is_double);
  case SERVICE_TO_INT32: return isfinite(a) ? (uint32_t)(int64_t)fmod(a, 0x1p32) : 0;
  default: return bits_of(a, !is_double);
  }
}

static void add_case(GArray *words, GRand *random, int service) {
#define RESULT_WORDS(name, arguments, results) results,
  static const int result_words[] = {WORD_SERVICES(RESULT_WORDS)};
  bool is_double = service >= SERVICE_ADD64;
  int operation = service - is_double * SERVICES_OF_A_WIDTH;
  uint64_t a = operation == SERVICE_FROM_INT32
                   ? (uint32_t)random_fraction(random)
                   : random_real(random, is_double, random_bits(random));
  uint64_t b = random_real(random, is_double, a), result = on_the_host(operation, is_double, a, b);
  uint32_t second = is_double ? a >> 32 : b;
  const uint32_t one[CASE_WORDS] = {
      a, second, b, b >> 32, result, result_words[service] == 2 ? result >> 32 : second};
  g_array_append_vals(words, one, CASE_WORDS);
}

static void check_service(Program *program, GRand *random, int service) {
  GArray *words = NULL;
  for (int i = 0; i < program_length(program); i++)
    if (program_at(program, i)->op == OP_WRUNTIME)
      program_at(program, i)->mode = service;
    else if (program_at(program, i)->op == OP_DATA)
      words = g_array_set_size(program_at(program, i)->items, 0);
  for (int i = 0; i < CASES; i++)
    add_case(words, random, service);

  static char *const no_arguments[] = {NULL};
  g_autoptr(Services) services =
      services_new(&(ServicesOptions){.arguments = no_arguments, .headless = true, .timeout = 60});
  g_autoptr(Rom) rom = translate(program, NULL);
  Outcome outcome;
  assert_true(rtl_run(&(RtlOptions){.seed = 1}, program, rom, services, &outcome, NULL));
  int passed = outcome.integers[0].value;
  const uint32_t *w = &g_array_index(words, uint32_t, 0) + (size_t)passed * CASE_WORDS;
  if (passed != CASES)
    fail_msg("service %d of %08x %08x %08x %08x gives %08x %08x, not %08x %08x", service, w[0],
             w[1], w[2], w[3], outcome.integers[0x30].value, outcome.integers[0x31].value, w[4],
             w[5]);
}

static void the_core_agrees_with_the_host(void **state G_GNUC_UNUSED) {
  g_autoptr(GBytes) text = g_bytes_new_static(checker, sizeof checker - 1);
  g_autoptr(Program) program = assemble_bytes("checker.oas", text, NULL, NULL);
  assert_true(program && program_verify(program, NULL));
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const char *asked = g_getenv("ROUNDS");
  for (long round = asked ? strtol(asked, NULL, 10) : 1; round > 0; round--)
    for (int service = SERVICE_ADD32; service <= SERVICE_CONVERT64; service++)
      check_service(program, random, service);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_core_agrees_with_the_host)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
