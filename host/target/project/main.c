// Smooths some readings, and shows the result on the console and the LEDs.
#include "average.h"
#include <osecpu_board.h>
#include <stdio.h>

int main(void) {
  const int readings[] = {8, 12, 10, 30, 12};
  struct average average = {0};
  for (size_t i = 0; i < sizeof readings / sizeof *readings; i++) {
    int smooth = average_add(&average, readings[i]);
    printf("%d -> %d\n", readings[i], smooth);
    ose_leds = smooth > 12;
  }
  return 0;
}
