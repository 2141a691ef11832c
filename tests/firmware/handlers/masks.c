// Masks nest, and keep a handler out at whichever cycle it comes. So do the drivers' own.
#include <assert.h>
#include <osecpu_board.h>
#include <unistd.h>

enum { ROUNDS = 3000, OURS = 8, THEIRS = 9 };

static volatile unsigned calls, sum;

static void add(void) {
  assert(!(ose_pmod1.outputs & 2) == !(calls & 1));
  ose_pin_write(THEIRS, ++calls & 1);
  sum++;
}

int main(void) {
  ose_every(5, add);
  unsigned outer = ose_mask_interrupts(), inner = ose_mask_interrupts(), before = calls;
  ose_restore_interrupts(inner);
  ose_wait_for_interrupt();
  usleep(30);
  assert(calls == before);
  ose_restore_interrupts(outer);

  for (unsigned round = 0; round < ROUNDS; round++) {
    for (volatile unsigned phase = 0; phase < round % 7; phase++)
      ;
    unsigned were_masked = ose_mask_interrupts();
    sum++;
    ose_restore_interrupts(were_masked);
    ose_pin_write(OURS, round & 1);
  }
  ose_every(0, NULL);
  assert(calls > 100 && sum == ROUNDS + calls);
}
