// One timer blinks an LED each millisecond, and the other ends the program after 4.5.
#include <osecpu_board.h>
#include <stdio.h>

static volatile int blinks, is_over;

static void blink(void) {
  ose_leds = ++blinks & 1;
}

static void finish(void) {
  ose_every(0, NULL);
  ose_timer_every(1, 0, NULL);
  is_over = 1;
}

int main(void) {
  ose_every(1000, blink);
  ose_timer_every(1, 4500, finish);
  while (!is_over)
    ose_wait_for_interrupt();
  printf("%d blinks\n", blinks);
}
