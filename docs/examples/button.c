// Counts three presses of the button, on the LEDs and on the console.
#include <osecpu.h>
#include <osecpu_board.h>
#include <stdio.h>

// A contact bounces, so a level counts only once it has lasted for 2 ms.
static void await_button(unsigned level) {
  for (ose_timer = 0; ose_timer < 2000;)
    if ((ose_buttons & 1) != level)
      ose_timer = 0;
}

int main(void) {
  for (int presses = 1; presses <= 3; presses++) {
    await_button(0);
    await_button(1);
    ose_leds = presses;
    printf("press %d\n", presses);
  }
}
