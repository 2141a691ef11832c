// ose_every keeps its period under load, and can be changed and stopped, from a handler too.
#include <assert.h>
#include <osecpu.h>
#include <osecpu_board.h>
#include <stdlib.h>
#include <unistd.h>

enum { CALLS = 200, SLACK = 300 };

static volatile unsigned calls, first, last, others;

static void count(void) {
  last = (unsigned)ose_cycles();
  if (!calls++)
    first = last;
  if (calls == CALLS)
    ose_every(0, NULL);
}

static void other(void) {
  others++;
}

static void hand_over(void) {
  ose_every(7, count);
}

static void expect_period(unsigned microseconds) {
  for (void *volatile block; calls < CALLS; free(block))
    block = malloc(100);
  usleep(3 * microseconds);
  assert(calls == CALLS);
  assert(abs((int)(last - first - (CALLS - 1) * microseconds * (ose_clock_khz() / 1000))) < SLACK);
  calls = 0;
}

int main(void) {
  ose_every(13, count);
  expect_period(13);
  ose_every(50, hand_over);
  expect_period(7);

  // A period that ended under the mask is not the next handler's.
  unsigned were_masked = ose_mask_interrupts();
  ose_every(5, count);
  usleep(20);
  ose_every(4000000000, other);
  ose_restore_interrupts(were_masked);
  usleep(100);
  assert(!calls && !others);

  ose_timer_every(1, 100, other);
  ose_every(11, count);
  expect_period(11);
  ose_timer_every(1, 100, NULL);
  assert(others == 22);
  usleep(300);
  assert(others == 22);
}
