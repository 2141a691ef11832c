// Single pins, and their edges.
#include "driver.h"

enum { BUTTONS = 4 };

INLINED bool ose_pin_read(unsigned pin) {
  return pmod_of(pin)->levels & bit_of(pin);
}

// The level comes first, so that a pin that floated never shows the wrong one.
INLINED void ose_pin_write(unsigned pin, bool level) {
  volatile struct ose_pmod *pmod = pmod_of(pin);
  unsigned bit = bit_of(pin), were_masked = ose_mask_interrupts();
  pmod->outputs = (pmod->outputs & ~bit) | (level ? bit : 0);
  pmod->drives |= bit;
  ose_restore_interrupts(were_masked);
}

INLINED void ose_pin_float(unsigned pin) {
  change_bits(&pmod_of(pin)->drives, bit_of(pin), false);
}

void ose_on_edges(unsigned rising, unsigned falling, void (*handler)(void)) {
  require((rising | falling) < OSE_BUTTON(BUTTONS));
  unsigned were_masked = ose_mask_interrupts();
  ose_edges.rising = ose_edges.falling = 0;
  ose_on_interrupt(OSE_SOURCE_EDGES, handler);
  ose_edges.seen = -1;
  ose_interrupts.pending = 1U << OSE_SOURCE_EDGES;
  ose_edges.rising = rising;
  ose_edges.falling = falling;
  ose_restore_interrupts(were_masked);
}

// Only what was read is cleared, so another pin's edge in between is kept.
INLINED unsigned ose_take_edges(void) {
  unsigned seen = ose_edges.seen;
  ose_edges.seen = seen;
  return seen;
}
