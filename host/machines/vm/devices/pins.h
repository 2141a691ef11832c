// What a peripheral puts on the pins. Those of the serial ports lie in rows of four.
#pragma once

#include "back/native/field.h"
#include "machines/bench/cycles.h"
#include <stdbool.h>

typedef struct {
  uint16_t levels, drives;
} Pins;

// That pin of each of these rows.
static inline uint16_t pins_of_rows(unsigned rows, int pin) {
  return ((rows & 1) | (rows & 2) << 3 | (rows & 4) << 6 | (rows & 8) << 9) << pin;
}

static inline void pins_drive(Pins *pins, uint16_t which, bool is_high) {
  pins->drives |= which;
  pins->levels |= is_high ? which : 0;
}
