// Counts the pulses on pin 0 for 10 ms, and shows the level of each on pin 1.
#include <osecpu_board.h>
#include <stdio.h>
#include <unistd.h>

enum { INPUT = 0, OUTPUT = 1 };

static volatile int pulses;

static void follow(void) {
  _Bool is_high = ose_pin_read(INPUT);
  ose_pin_write(OUTPUT, is_high);
  pulses += is_high;
}

int main(void) {
  ose_on_edges(OSE_PIN(INPUT), OSE_PIN(INPUT), follow);
  usleep(10000);
  ose_on_edges(0, 0, NULL);
  printf("%d pulses\n", pulses);
}
