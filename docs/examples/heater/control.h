// The control loop: a thread that moves the heater's power gently toward its target.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_uint target, power;  // in percent
extern atomic_uint missed_periods; // in which the loop had not finished when the next began

bool control_start(void);
