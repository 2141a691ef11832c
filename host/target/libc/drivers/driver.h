// What the drivers share.
#pragma once

#include "../threads/waiting.h"
#include <errno.h>
#include <osecpu_board.h>

enum { PINS = 16, PINS_OF_PMOD = 8, ROWS = 4 };

static inline void require(bool is_in_range) {
  if (!is_in_range)
    __osecpu_refuse();
}

static inline int refuse(int error) {
  errno = error;
  return -1;
}

static inline unsigned clock_hertz(void) {
  return __osecpu_khz() * 1000U;
}

static inline unsigned divide_up(unsigned dividend, unsigned divisor) {
  return (dividend - 1) / divisor + 1;
}

static inline unsigned divide_to_nearest(unsigned dividend, unsigned divisor) {
  return (dividend + divisor / 2) / divisor;
}

// A handler or another thread may own the register's other bits.
INLINED static inline void change_bits(volatile unsigned *word, unsigned bits, bool are_set) {
  unsigned were_masked = ose_mask_interrupts();
  *word = are_set ? *word | bits : *word & ~bits;
  ose_restore_interrupts(were_masked);
}

INLINED static inline volatile struct ose_pmod *pmod_of(unsigned pin) {
  require(pin < PINS);
  return pin < PINS_OF_PMOD ? &ose_pmod0 : &ose_pmod1;
}

static inline unsigned bit_of(unsigned pin) {
  return 1U << pin % PINS_OF_PMOD;
}
