// A handler signals an event at each rising edge of pin 0, and the thread that this wakes pulses
// pin 1. Meanwhile a less urgent thread computes.
#include <osecpu_board.h>
#include <osecpu_threads.h>

#ifndef EDGES
#define EDGES 100
#endif

static struct ose_event edge;

static void wake(void) {
  ose_event_signal(&edge);
}

static int compute(void *unused) {
  for (volatile unsigned x = !unused;; x = x * 69069 + 1)
    ;
}

int main(void) {
  thrd_t thread;
  ose_thread_create(&thread, compute, NULL, OSE_LOWEST_PRIORITY, 256);
  ose_pmod0.drives = 2;
  ose_on_edges(OSE_PIN(0), 0, wake);
  for (int i = 0; i < EDGES; i++) {
    ose_event_wait(&edge, OSE_FOREVER);
    ose_pmod0.outputs = 2;
    ose_pmod0.outputs = 0;
  }
}
