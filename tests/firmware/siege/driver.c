// The compartment with the handler, which interrupts the others at random cycles.
#include "siege.h"
#include <osecpu_board.h>

static struct ose_event *event;
static void *volatile *shuttled;
static volatile unsigned state, secret = SECRET(3);

// Its local brings on sweeps, and it carries stale pointers about while one looks for them.
static void handler(void) {
  unsigned *volatile object = __builtin_alloca(4);
  unsigned random = state = state * 69069 + 1;
  *object = random >> 20 & 3 ? secret * random : secret / (random | 1);
  void *first = shuttled[0];
  shuttled[0] = shuttled[1];
  shuttled[1] = first;
  ose_timer0 = 12 + (random >> 8 & 63);
  if (random >> 28 == 0)
    ose_event_signal(event);
}

void start_driver(struct ose_event *interrupt, void *volatile *pointers, unsigned seed) {
  event = interrupt, shuttled = pointers, state = seed;
  ose_timer_every(0, 50, handler);
}

void stop_driver(void) {
  unsigned mask = ose_mask_interrupts();
  ose_timer0 = 0;
  ose_restore_interrupts(mask);
}
