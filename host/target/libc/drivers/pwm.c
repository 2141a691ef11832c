// Pulse-width modulation.
#include "driver.h"

enum { CHANNELS = 4, MOST_STEPS = 4095, FEWEST_STEPS = 2, LONGEST_STEP = 256 };

// The shortest step that reaches the period gives the most steps.
int ose_pwm_open(unsigned hertz) {
  unsigned cycles = hertz ? divide_to_nearest(clock_hertz(), hertz) : 0;
  unsigned step = divide_up(cycles, MOST_STEPS);
  if (cycles < FEWEST_STEPS || step > LONGEST_STEP)
    return refuse(EINVAL);
  unsigned steps = divide_to_nearest(cycles, step);
  ose_pwm.divider = step - 1;
  ose_pwm.period = steps;
  return (int)steps;
}

void ose_pwm_write(unsigned pin, unsigned high_steps) {
  require(pin < PINS);
  ose_pwm.duty[pin % CHANNELS] = high_steps < MOST_STEPS ? high_steps : MOST_STEPS;
  change_bits(&ose_pwm.pins, OSE_PIN(pin), true);
}

void ose_pwm_release(unsigned pin) {
  require(pin < PINS);
  change_bits(&ose_pwm.pins, OSE_PIN(pin), false);
}
