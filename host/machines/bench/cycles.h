// Time on the bench is counted in cycles of the core's clock, from power-on.
#pragma once

#include <stdint.h>

#define NEVER UINT64_MAX

static inline uint64_t cycles_in(uint64_t microseconds) {
  return microseconds * CLOCK_KHZ / 1000;
}

static inline uint64_t cycle_after(uint64_t cycle, uint64_t delay) {
  return delay < NEVER - cycle ? cycle + delay : NEVER;
}
