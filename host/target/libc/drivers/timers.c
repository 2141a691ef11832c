// The periodic timers, and the watchdog.
#include "driver.h"

enum { LONGEST_WATCH = 0xFFFF };

// The old period may have ended already, and that is not for the new handler.
static void repeat(volatile unsigned *period, enum ose_source source, unsigned microseconds,
                   void (*handler)(void)) {
  unsigned were_masked = ose_mask_interrupts();
  *period = 0;
  ose_on_interrupt(source, microseconds ? handler : NULL);
  ose_interrupts.pending = 1U << source;
  *period = handler ? microseconds : 0;
  ose_restore_interrupts(were_masked);
}

void ose_every(unsigned microseconds, void (*handler)(void)) {
  repeat(&ose_timer0, OSE_SOURCE_TIMER0, microseconds, handler);
}

INLINED void ose_timer_every(unsigned timer, unsigned microseconds, void (*handler)(void)) {
  require(timer < 2);
  repeat(timer ? &ose_timer1 : &ose_timer0, OSE_SOURCE_TIMER0 + timer, microseconds, handler);
}

void ose_watchdog_feed(unsigned milliseconds) {
  require(milliseconds <= LONGEST_WATCH);
  ose_watchdog = milliseconds;
}
