// The host against a made-up board, which says what it likes in frames that are sound.
#include "assemble/assemble.h"
#include "link/packet.h"
#include "link/session.h"
#include "outcome/describe.h"
#include "program/verify.h"
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

enum { SECOND = G_USEC_PER_SEC };

typedef struct Mock Mock;
struct Mock {
  Port port;
  uint32_t versions, clock_khz, sizes;
  void (*speak)(Mock *); // once the program has started
  int64_t gap;           // before it speaks again
  int64_t interrupt_time;
  GRand *random;

  GByteArray *said;
  uint32_t last[3]; // words from the host, however its writes were cut
  uint32_t units;
  bool has_started;
  int64_t now, next_speech;
  int run_of_ones, longest_run; // since the program started
  volatile sig_atomic_t interrupted;
};

static void say(Mock *mock, const void *payload, uint8_t size) {
  uint8_t frame[256] = {size};
  memcpy(frame + 1, payload, size);
  uint32_t hash = hash_bytes(HASH_SEED + mock->units, frame, 1 + size);
  g_byte_array_append(mock->said, frame, 1 + size);
  g_byte_array_append(mock->said, (uint8_t *)&hash, sizeof hash);
  mock->units += ((size + sizeof hash) >> UNIT_SHIFT) + 1;
}

static bool mock_write(Port *port, const uint8_t *bytes, size_t size, GError **error) {
  (void)error;
  Mock *mock = (Mock *)port;
  uint32_t *last = mock->last;
  size_t fresh = MIN(size, sizeof mock->last), kept = sizeof mock->last - fresh;
  memmove(last, (uint8_t *)last + fresh, kept);
  memcpy((uint8_t *)last + kept, bytes + size - fresh, fresh);
  for (size_t i = 0; i < size && mock->has_started && !mock->interrupted; i++) {
    mock->run_of_ones = bytes[i] == 0xFF ? mock->run_of_ones + 1 : 0;
    mock->longest_run = MAX(mock->longest_run, mock->run_of_ones);
  }
  if (size > OSE_RESET_RUN && bytes[0] == 0xFF)
    mock->units = 0;
  bool resumes = (uint16_t)last[0] == (PACKET_GO | PUT(PACKET_WORDS, 1));
  if (last[0] == (PACKET_HELLO | PUT(PACKET_WORDS, 1))) {
    say(mock, (uint32_t[]){mock->versions, last[1], mock->clock_khz, mock->sizes}, 16);
  } else if (resumes || (uint16_t)last[1] == PACKET_GO) {
    say(mock, (uint8_t[]){MESSAGE_STARTED}, 1);
    mock->units = resumes ? last[1] : 0;
    mock->has_started = true;
  }
  return true;
}

static ssize_t mock_read(Port *port, uint8_t *bytes, size_t room, int milliseconds,
                         GError **error) {
  (void)error;
  Mock *mock = (Mock *)port;
  if (!mock->said->len && mock->has_started && mock->speak && mock->now >= mock->next_speech) {
    mock->speak(mock);
    mock->next_speech = mock->now + mock->gap;
  }
  size_t size = MIN(room, mock->said->len);
  if (size)
    memcpy(bytes, mock->said->data, size);
  g_byte_array_remove_range(mock->said, 0, size);
  mock->now += size ? 5000 : milliseconds * 1000;
  if (mock->now >= mock->interrupt_time && !mock->interrupted) {
    mock->interrupted = true;
    g_usleep(11000); // the services look at the flag once in 10 ms of real time
  }
  assert_true(mock->now < mock->interrupt_time + 5 * SECOND);
  return (ssize_t)size;
}

static int64_t mock_now(Port *port) {
  return ((Mock *)port)->now;
}

static Mock sound_board(void) {
  return (Mock){{"mock", mock_write, mock_read, mock_now, .baud = 3000000},
                MESSAGE_HELLO | PROTOCOL_VERSION << 8 | OSE_REVISION << 16,
                42000,
                CODE_WORDS >> 8 | DATA_BYTES >> 8 << 16,
                .interrupt_time = SECOND};
}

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

static void say_127_units(Mock *mock) {
  while (mock->units < 127 && !mock->interrupted)
    say_turns(mock);
}

static void credit_never_resets_the_board(void **state) {
  Mock mock = sound_board();
  mock.speak = say_127_units;
  mock.interrupt_time = 10 * SECOND;
  g_free(run(*state, &mock));
  assert_int_equal(mock.longest_run, 1);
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
    uint32_t bits = g_rand_int(mock->random);
    payload[i] = bits >> 30 ? likely[bits % sizeof likely] : bits;
  }
  uint32_t bits = g_rand_int(mock->random);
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
    mock.random = random;
    g_autofree char *message = run(*state, &mock);
    traps += !!strstr(message, "trap:");
  }
  assert_in_range(traps, 10, 140);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_handshake_checks_the_board),
      cmocka_unit_test(no_board_outlasts_a_stop),
      cmocka_unit_test(credit_never_resets_the_board),
      cmocka_unit_test(no_message_harms_the_host),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
