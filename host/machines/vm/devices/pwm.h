// Pulse-width modulation, an edge at a time. `words` are its registers.
#pragma once

#include "machines/vm/devices/pins.h"

typedef struct {
  uint64_t due, step_start;
  unsigned step_cycles; // 0 while no pin is chosen
  unsigned steps_left;  // of this period, with the one that has started
  unsigned high;        // a bit for each channel
} Pwm;

// Call it when it is due, and after each write.
void pwm_update(Pwm *pwm, const uint32_t *words, uint64_t cycle);
void pwm_drive(const Pwm *pwm, const uint32_t *words, Pins *pins);
