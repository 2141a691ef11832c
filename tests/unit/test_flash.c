// The simulated flash does what the W25Q128JV's data sheet says, and refuses the rest.
#include "machines/bench/flash.h"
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

TEST(a_command_must_end_with_a_whole_byte) {
  for (int bits = 7; bits <= 9; bits++) {
    g_autoptr(Flash) flash = flash_new(false);
    for (int half = 0; half < 2 * bits; half++)
      flash_exchange(flash, 0, true, half % 2, 0x06 << half / 2 & 0x80);
    flash_exchange(flash, 0, false, false, false);
    assert_int_equal(ASK(flash, 0, 1, 0x05), bits == 8 ? 2 : 0);
  }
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
      cmocka_unit_test(a_cut_erase_harms_only_its_sector_and_nothing_follows_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
