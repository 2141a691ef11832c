// What stands behind the bus, for the core and for the model alike. Every access changes it, so one
// that is lost, repeated or out of order shows in the values that follow.
#pragma once

#include "tests/core/bench.h"

enum { BUS_TIMEOUT = 1 << OSE_BUS_TIMEOUT_BITS };

typedef struct {
  uint32_t built_in[BUILT_IN_WORDS];
  uint64_t absent; // a bit for each of those
  uint64_t slave;  // decides the next answer on Wishbone
} TestDevices;

typedef struct {
  int waits; // BUS_TIMEOUT if it never answers
  bool acknowledges, fails;
  uint32_t value;
} SlaveAnswer;

TestDevices test_devices_new(uint32_t seed);
SlaveAnswer test_devices_answer(const TestDevices *devices);

// Takes an access that has ended.
void test_devices_access(TestDevices *devices, BusAccess access);

// A mask of the bits in those bytes.
static inline uint32_t bits_of_lanes(int lanes) {
  return (lanes * 0x204081 & 0x01010101) * 0xFFU;
}

static inline void write_lanes(uint32_t *word, BusAccess access) {
  *word ^= (*word ^ access.value) & bits_of_lanes(access.lanes);
}
