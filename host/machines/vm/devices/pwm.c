#include "machines/vm/devices/pwm.h"

#include <glib.h>

// A channel rises once the steps left are down to its duty, and falls only as the period ends.
void pwm_update(Pwm *pwm, const uint32_t *words, uint64_t cycle) {
  uint64_t steps = pwm->step_cycles ? (cycle - pwm->step_start) / pwm->step_cycles : 0;
  if (steps >= pwm->steps_left) {
    *pwm = (Pwm){.step_start = cycle, .steps_left = words[OSE_PWM_PERIOD]};
  } else {
    pwm->step_start += steps * pwm->step_cycles;
    pwm->steps_left -= steps;
  }
  if (!words[OSE_PWM_PINS] || !pwm->steps_left) {
    *pwm = (Pwm){.due = NEVER};
    return;
  }
  unsigned next_duty = 0;
  for (int channel = 0; channel < OSE_PWM_CHANNELS; channel++)
    if (words[OSE_PWM_DUTY + channel] >= pwm->steps_left)
      pwm->high |= 1 << channel;
    else
      next_duty = MAX(next_duty, words[OSE_PWM_DUTY + channel]);
  pwm->step_cycles = words[OSE_PWM_DIVIDER] + 1;
  pwm->due = MAX(pwm->step_start + (pwm->steps_left - next_duty) * pwm->step_cycles, cycle + 1);
}

void pwm_drive(const Pwm *pwm, const uint32_t *words, Pins *pins) {
  pins_drive(pins, words[OSE_PWM_PINS], false);
  pins_drive(pins, words[OSE_PWM_PINS] & pwm->high * pins_of_rows(0xF, 0), true);
}
