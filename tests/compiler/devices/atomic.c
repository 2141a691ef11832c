// With a handler, the runtime makes each atomic change, on a register too.
#include <osecpu_board.h>
static void tick(void) {}
int main(void) {
  ose_every(50, tick);
  __atomic_fetch_or(&ose_leds, 4, __ATOMIC_SEQ_CST);
  __atomic_fetch_add((volatile unsigned char *)&ose_leds, 1, __ATOMIC_SEQ_CST);
  return ose_leds != 5;
}
