// The host against a made-up board.
#include "front/assemble/assemble.h"
#include "machines/cable/session.h"
#include "machines/outcome/describe.h"
#include "program/verify.h"
#include "tests/encode/board.h"
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static int set_up(void **state) {
  static const char text[] = "LIMM(8, R01, 1); MALLOC(P01, R01, R01); LMEM(8, R02, SINT8, P01);";
  g_autoptr(GBytes) file = g_bytes_new_static(text, strlen(text));
  *state = assemble_bytes("test.oas", file, &(AssembleOptions){0}, NULL);
  return !*state || !program_verify(*state, NULL);
}

static int tear_down(void **state) {
  program_free(*state);
  return 0;
}

// The error, or the trap's message, or nothing.
static char *run(const Program *program, Mock *mock) {
  g_autoptr(Rom) rom = translate(program, NULL);
  g_autoptr(GByteArray) said = g_byte_array_new();
  mock->said = said;
  g_autoptr(Services) services = services_new(&(ServicesOptions){
      .arguments = (char *[]){NULL}, .headless = true, .interrupted = &mock->interrupted});
  g_autoptr(GError) error = NULL;
  Outcome outcome = {0};
  if (!session_run(&mock->port, program, rom, services, &outcome, &error))
    return g_strdup(error->message);
  return outcome.status == STATUS_TRAP ? describe_trap(program, &outcome) : g_strdup("");
}

static void expect_error(const Program *program, Mock mock, const char *part) {
  g_autofree char *message = run(program, &mock);
  if (!strstr(message, part))
    fail_msg("'%s' lacks '%s'", message, part);
}

#define EXPECT_WITH(field, value, part)                                                            \
  do {                                                                                             \
    Mock mock = sound_board();                                                                     \
    mock.field = (value);                                                                          \
    expect_error(*state, mock, part);                                                              \
  } while (0)

static void the_handshake_checks_the_board(void **state) {
  EXPECT_WITH(versions, MESSAGE_HELLO | 99 << 8 | OSE_REVISION << 16, "protocol 99");
  EXPECT_WITH(versions, MESSAGE_HELLO | PROTOCOL_VERSION << 8 | 300 << 16, "revision 300");
  EXPECT_WITH(sizes, 32 | DATA_BYTES >> 8 << 16, "8192 words");
  EXPECT_WITH(sizes, CODE_WORDS >> 8 | 128 << 16, "32768 bytes");
  EXPECT_WITH(clock_khz, 40000, "clock of 40000 kHz");
  EXPECT_WITH(clock_khz, 12000, "clock of 12000 kHz");
  EXPECT_WITH(clock_khz, 0, "clock of 0 kHz");
}

static void say_turns(Mock *mock) {
  say(mock, (uint8_t[]){MESSAGE_TURN}, 1);
}

// A fileWrite of the largest size, a byte at a time
static void say_long_call(Mock *mock) {
  static const uint8_t call[] = {MESSAGE_CALL, 5, 128, 32, 0xC1, 7, 0, 0, 128, 32, 0, 0, 0x80, 0};
  say(mock, call, mock->units ? 1 : sizeof call);
}

static void no_board_outlasts_a_stop(void **state) {
  EXPECT_WITH(speak, NULL, "fell silent");
  EXPECT_WITH(speak, say_turns, "did not stop");
  Mock mock = sound_board();
  mock.speak = say_long_call;
  mock.gap = SECOND / 2;
  expect_error(*state, mock, "did not stop");
}

static void ask_for_a_file(Mock *mock) {
  static const uint8_t call[] = {
      MESSAGE_CALL | CALL_WAITS, 3, 128, 32, 0xC0, 7, 0, 0, 128, 32, 1, 0, 0, 0, MESSAGE_END};
  say(mock, mock->units ? (uint8_t[sizeof call]){0} : call, sizeof call);
}

static void a_board_gets_no_file_that_the_user_did_not_name(void **state) {
  EXPECT_WITH(speak, ask_for_a_file, "fileRead: there is no argument 1");
}

// Mostly small numbers and real headers, so that it gets past the first check.
static void say_anything(Mock *mock) {
  static const uint8_t likely[] = {0, 0, 0, 0, 1, 2, 3, 6, 13, 16, 32, 32, 96, 128, 128, 255};
  static const uint8_t starts[][8] = {{MESSAGE_END, ENDING_TRAP, OSE_TRAP_MALLOC_ERROR},
                                      {MESSAGE_END, ENDING_CALL},
                                      {MESSAGE_CALL, 0xFF, 128, 32, CALL_DRAW_POINT},
                                      {MESSAGE_CALL | CALL_WAITS, 0xFF, 128, 32, CALL_RECT}};
  uint8_t payload[255];
  for (size_t i = 0; i < sizeof payload; i++) {
    uint32_t bits = g_rand_int(mock->script);
    payload[i] = bits >> 30 ? likely[bits % sizeof likely] : bits;
  }
  uint32_t bits = g_rand_int(mock->script);
  if (!mock->units) {
    memcpy(payload, starts[bits % G_N_ELEMENTS(starts)], sizeof *starts);
    payload[payload[0] == MESSAGE_END ? 4 : 3] += bits >> 8;
    payload[payload[0] == MESSAGE_END ? 5 : 4] += bits >> 16 & 7;
  }
  say(mock, payload, sizeof payload);
}

static void no_message_harms_the_host(void **state) {
  int traps = 0;
  for (int seed = 0; seed < 150; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Mock mock = sound_board();
    mock.speak = say_anything;
    mock.script = random;
    g_autofree char *message = run(*state, &mock);
    traps += !!strstr(message, "trap:");
  }
  assert_in_range(traps, 10, 140);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_handshake_checks_the_board),
      cmocka_unit_test(no_board_outlasts_a_stop),
      cmocka_unit_test(a_board_gets_no_file_that_the_user_did_not_name),
      cmocka_unit_test(no_message_harms_the_host),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
