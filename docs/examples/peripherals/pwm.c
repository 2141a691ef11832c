// Brightens a lamp on pin 4 in quarters, at 2 kHz.
#include <osecpu_board.h>
#include <stdio.h>
#include <unistd.h>

enum { LAMP = 4 };

int main(void) {
  int steps = ose_pwm_open(2000);
  if (steps < 0)
    return perror("pwm"), 1;
  for (int quarters = 1; quarters <= 4; quarters++) {
    ose_pwm_write(LAMP, steps * quarters / 4);
    usleep(2000);
  }
  ose_pwm_release(LAMP);
  printf("%d steps\n", steps);
}
