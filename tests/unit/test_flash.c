// The simulated flash does what the W25Q128JV's data sheet says, and refuses the rest.
#include "machines/bench/flash.h"
#include "machines/bench/flash_timing.h"
#include <glib.h>

#include <setjmp.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state G_GNUC_UNUSED)
#define SEND(flash, cycle, ...)                                                                    \
  flash_command(flash, cycle, (uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__}, NULL, 0)
#define ASK(flash, cycle, count, ...)                                                              \
  ask(flash, cycle, count, (uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flash, flash_free)

enum { SECTOR = 4096 };

static uint32_t ask(Flash *flash, uint64_t cycle, int count, const uint8_t *sent, size_t size) {
  uint32_t answer = 0;
  flash_command(flash, cycle, sent, size, (uint8_t *)&answer, count);
  return GUINT32_FROM_BE(answer) >> (32 - 8 * count);
}

static int zeros_in(const Flash *flash, uint32_t address, int size) {
  int count = 0;
  for (uint8_t byte; size--; count += 8 - __builtin_popcount(byte))
    flash_get(flash, address++, &byte, 1);
  return count;
}

TEST(it_sleeps_until_it_has_been_woken) {
  g_autoptr(Flash) flash = flash_new(true);
  assert_int_equal(ASK(flash, 0, 3, 0x9F), 0xFFFFFF);
  SEND(flash, 0, 0xAB);
  assert_int_equal(ASK(flash, cycles_in(3) - 1, 3, 0x9F), 0xFFFFFF);
  assert_int_equal(ASK(flash, cycles_in(3), 3, 0x9F), 0xEF4018);
  assert_int_equal(ASK(flash, cycles_in(3), 2, 0x90, 0, 0, 0), 0xEF17);
  SEND(flash, cycles_in(3), 0xB9);
  assert_int_equal(ASK(flash, cycles_in(9), 1, 0x05), 0xFF);
}

TEST(programming_needs_leave_clears_bits_and_wraps_in_its_page) {
  g_autoptr(Flash) flash = flash_new(false);
  uint64_t done = cycles_in(400);
  SEND(flash, 0, 0x02, 0, 0, 0xFF, 0x00);
  SEND(flash, 0, 0x06);
  assert_int_equal(ASK(flash, 0, 1, 0x05), 2);
  SEND(flash, 0, 0x02, 0, 0, 0xFF, 0x3C, 0x12);
  assert_int_equal(ASK(flash, done - 1, 1, 0x05), 3);
  assert_int_equal(ASK(flash, done - 1, 1, 0x03, 0, 0, 0), 0xFF);
  SEND(flash, done - 1, 0x06);
  assert_int_equal(ASK(flash, done, 1, 0x05), 0);
  SEND(flash, done, 0x06);
  SEND(flash, done, 0x02, 0, 0, 0xFF, 0xF0);
  assert_int_equal(ASK(flash, 2 * done, 2, 0x03, 0, 0, 0xFF), 0x30FF);
  assert_int_equal(ASK(flash, 2 * done, 2, 0x0B, 0xFF, 0xFF, 0xFF, 0), 0xFF12);
}

TEST(an_erase_takes_its_block_and_its_time) {
  static const struct {
    int command, size, milliseconds;
  } erases[] = {{0x20, SECTOR, 45}, {0x52, 8 * SECTOR, 120}, {0xD8, 16 * SECTOR, 150}};
  static const uint8_t zeros[48 * SECTOR];
  for (size_t i = 0; i < G_N_ELEMENTS(erases); i++) {
    g_autoptr(Flash) flash = flash_new(false);
    flash_put(flash, 0, zeros, sizeof zeros);
    SEND(flash, 0, 0x06);
    SEND(flash, 0, erases[i].command, 0, 0, 0, 0); // a byte too many
    SEND(flash, 0, erases[i].command, 1, 2, 3);
    assert_int_equal(zeros_in(flash, 16 * SECTOR, erases[i].size), 0);
    assert_int_equal(zeros_in(flash, 0, sizeof zeros), 8 * (sizeof zeros - erases[i].size));
    assert_int_equal(flash_ready_at(flash), cycles_in(1000 * erases[i].milliseconds));
  }
}

typedef struct {
  Flash *flash;
  uint64_t cycle;
  int mode;
} Master;

// Sends so many bits from the top, at half the core's clock, and gives the last 32 that came back.
static uint32_t clock_out(Master *m, uint64_t sent, int bits, int rest) {
  bool idle = m->mode & 2, is_late = m->mode & 1, bit = false;
  uint32_t received = 0;
  flash_exchange(m->flash, m->cycle - 1, false, idle, bit);
  flash_exchange(m->flash, m->cycle++, true, idle, bit);
  for (; bits--; sent <<= 1) {
    bit = sent >> 63;
    received = received << 1 | flash_exchange(m->flash, m->cycle++, true, idle ^ is_late, bit);
    flash_exchange(m->flash, m->cycle++, true, idle ^ !is_late, bit);
  }
  flash_exchange(m->flash, m->cycle++, true, idle, bit);
  flash_exchange(m->flash, m->cycle, false, idle, bit);
  m->cycle += rest;
  return received;
}

#define ON_TOP(command) ((uint64_t)(command) << 56)
#define IDENTITY(master, rest) (clock_out(master, ON_TOP(0x9F), 32, rest) & 0xFFFFFF)

enum { CYCLES_IN_50_NS = (50 * CLOCK_KHZ + 999999) / 1000000, A_WHILE = 1000 };

TEST(a_command_must_end_with_a_whole_byte) {
  for (int extra = -1; extra <= 1; extra++) {
    g_autoptr(Flash) flash = flash_new(false);
    Master m = {flash, A_WHILE, 0};
    clock_out(&m, ON_TOP(0x06), 8 + extra, A_WHILE);
    assert_int_equal(ASK(flash, m.cycle, 1, 0x05), extra ? 0 : 2);
    SEND(flash, m.cycle, 0x06);
    clock_out(&m, ON_TOP(0x02), 48 + extra, A_WHILE);
    assert_int_equal(zeros_in(flash, 0, SECTOR), extra ? 0 : 16);
  }
}

TEST(it_takes_the_modes_0_and_3) {
  for (int mode = 0; mode < 4; mode++) {
    g_autoptr(Flash) flash = flash_new(false);
    Master m = {flash, A_WHILE, mode};
    assert_int_equal(IDENTITY(&m, A_WHILE), mode % 3 ? 0xFFFFFF : 0xEF4018);
  }
}

TEST(a_write_that_comes_too_soon_is_dropped_and_the_next_is_not) {
  for (int rest = CYCLES_IN_50_NS - 1; rest <= CYCLES_IN_50_NS; rest++) {
    g_autoptr(Flash) flash = flash_new(false);
    Master m = {flash, A_WHILE, 0};
    clock_out(&m, ON_TOP(0x06), 8, rest);
    clock_out(&m, ON_TOP(0x02), 40, A_WHILE);
    assert_int_equal(zeros_in(flash, 0, 1), rest == CYCLES_IN_50_NS ? 8 : 0);
    clock_out(&m, ON_TOP(0x02), 40, A_WHILE);
    assert_int_equal(zeros_in(flash, 0, 1), 8);
  }
}

TEST(it_must_stay_deselected_while_it_wakes_or_falls_asleep) {
  for (int early = 0; early <= 1; early++) {
    g_autoptr(Flash) waking = flash_new(true), tiring = flash_new(false);
    Master m = {waking, A_WHILE, 0};
    clock_out(&m, ON_TOP(0xAB), 8, (int)cycles_in(3) - early);
    assert_int_equal(IDENTITY(&m, A_WHILE), early ? 0xFFFFFF : 0xEF4018);
    m.flash = tiring;
    clock_out(&m, ON_TOP(0xB9), 8, (int)cycles_in(3) - early);
    clock_out(&m, ON_TOP(0xAB), 8, A_WHILE);
    assert_int_equal(IDENTITY(&m, A_WHILE), early ? 0xFFFFFF : 0xEF4018);
  }
}

// Each edge is a pin, S, C or D, and the picoseconds until the next.
static const char *breach_in(const char *edges, FlashActivity activity) {
  FlashTiming timing = flash_timing_new();
  FlashPins pins = {0};
  const char *breach = NULL;
  for (uint64_t now = 0; *edges && !breach; now += strtol(edges + 1, (char **)&edges, 10)) {
    edges += *edges == ' ';
    *(*edges == 'S' ? &pins.select : *edges == 'C' ? &pins.clock : &pins.in) ^= true;
    breach = flash_timing_check(&timing, now, pins, activity);
  }
  return breach;
}

TEST(each_time_on_the_pins_has_its_limit) {
  const FlashActivity writes = {.listens = true}, reads = {.sends = true},
                      reads_slowly = {.sends = true, .reads_slowly = true};
  const struct {
    const char *edges; // with a place for the time
    int least;
    FlashActivity activity;
    const char *cause;
  } limits[] = {
      {"S9000 C10000 C%d C0", 10000, reads_slowly, "too quick"},
      {"S9000 C%d C20000 C0", 9000, reads_slowly, "too quick"},
      {"S9000 C20000 C%d C0", 9000, reads_slowly, "too quick"},
      {"S9000 C3750 C%d C0", 3750, writes, "too quick"},
      {"S9000 C%d C9000 C0", 3375, writes, "too quick"},
      {"S%d C0", 3000, writes, "was selected"},
      {"C%d S0", 3000, writes, "was selected"},
      {"S9000 C%d S0", 3000, writes, "was deselected"},
      {"S9000 S%d S0", 50000, writes, "long enough"},
      {"S9000 S%d S0", 10000, reads, "long enough"},
      {"S9000 D%d C0", 1000, writes, "data"},
      {"S9000 C%d D0", 2000, writes, "data"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
    g_autofree char *enough = g_strdup_printf(limits[i].edges, limits[i].least);
    g_autofree char *too_short = g_strdup_printf(limits[i].edges, limits[i].least - 1);
    assert_null(breach_in(enough, limits[i].activity));
    const char *breach = breach_in(too_short, limits[i].activity);
    assert_true(breach && strstr(breach, limits[i].cause));
  }
  assert_null(breach_in("S9000 D0 C0 D0", reads));
}

TEST(a_cut_erase_harms_only_its_sector_and_nothing_follows_it) {
  for (int milliseconds = 5; milliseconds < 45; milliseconds += 15) {
    g_autoptr(Flash) flash = flash_new(false);
    flash_cut_power(flash, cycles_in(1000 * milliseconds));
    SEND(flash, 0, 0x06);
    SEND(flash, 0, 0x20, 0, 0x10, 0);
    SEND(flash, cycles_in(50000), 0x06);
    SEND(flash, cycles_in(50000), 0x02, 0, 0, 0, 0);
    assert_in_range(zeros_in(flash, SECTOR, SECTOR), SECTOR, 7 * SECTOR);
    assert_int_equal(zeros_in(flash, 0, SECTOR) + zeros_in(flash, 2 * SECTOR, SECTOR), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_sleeps_until_it_has_been_woken),
      cmocka_unit_test(programming_needs_leave_clears_bits_and_wraps_in_its_page),
      cmocka_unit_test(an_erase_takes_its_block_and_its_time),
      cmocka_unit_test(a_command_must_end_with_a_whole_byte),
      cmocka_unit_test(it_takes_the_modes_0_and_3),
      cmocka_unit_test(a_write_that_comes_too_soon_is_dropped_and_the_next_is_not),
      cmocka_unit_test(it_must_stay_deselected_while_it_wakes_or_falls_asleep),
      cmocka_unit_test(each_time_on_the_pins_has_its_limit),
      cmocka_unit_test(a_cut_erase_harms_only_its_sector_and_nothing_follows_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
