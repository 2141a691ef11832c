// Handlers, and keeping them out.
#include "driver.h"

INLINED unsigned ose_mask_interrupts(void) {
  unsigned were_masked = ose_interrupts.masked;
  ose_interrupts.masked = 1;
  BARRIER();
  return were_masked;
}

INLINED void ose_restore_interrupts(unsigned were_masked) {
  BARRIER();
  ose_interrupts.masked = were_masked;
}

void ose_on_interrupt(enum ose_source source, void (*handler)(void)) {
  require(source <= OSE_SOURCE_WISHBONE);
  unsigned bit = 1U << source, were_masked = ose_mask_interrupts();
  __osecpu_handle(source, handler);
  ose_interrupts.enabled = (ose_interrupts.enabled & ~bit) | (handler ? bit : 0);
  ose_restore_interrupts(were_masked);
}

void ose_wait_for_interrupt(void) {
  __osecpu_wait();
  BARRIER();
}
