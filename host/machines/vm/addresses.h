// The 32 bits that C sees of a pointer. They decide no check, but C compares and subtracts them. So
// each object has an aligned block of addresses to itself, and while there are few, a whole window
// as on the core.
#pragma once

#include "back/native/machine.h"
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
  WINDOW_BITS = OSE_ADDRESS_BITS,
  WINDOW_BYTES = 1 << WINDOW_BITS,
  WINDOW_MARGIN = DATA_BASE, // before and after the largest object that fits one
  WINDOWS_BITS = 30,
  WINDOWS = 1 << (WINDOWS_BITS - WINDOW_BITS),
  CODE_WINDOWS = 32, // the first, for code pointers
};

typedef struct {
  uint16_t freed[WINDOWS]; // a queue, so that old and new pointers seldom look alike
  uint32_t given, returned;
  struct AddressBlock *blocks; // all addresses, of which the windows have the first quarter
} Addresses;

static inline bool is_in_window(uint32_t address) {
  return !(address >> WINDOWS_BITS);
}

void addresses_start(Addresses *addresses);
void addresses_clear(Addresses *addresses);

// The start for an object, or 0 if there is none.
uint32_t addresses_take(Addresses *addresses, uint32_t size, uint32_t alignment);
void addresses_give_back(Addresses *addresses, uint32_t start);
