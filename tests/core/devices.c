#include "tests/core/devices.h"

#include <glib.h>

static uint64_t stirred(uint64_t bits) {
  bits = (bits + 1) * UINT64_C(0x9E3779B97F4A7C15);
  return (bits ^ bits >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 1;
}

TestDevices test_devices_new(uint32_t seed) {
  TestDevices devices = {.slave = seed};
  for (int i = 0; i < BUILT_IN_WORDS; i++) {
    devices.slave = stirred(devices.slave);
    devices.built_in[i] = devices.slave >> 16;
    devices.absent |= (uint64_t)(devices.slave >> 60 == 0) << i;
  }
  return devices;
}

// A time-out takes as long as several whole programs, so it and the answer just before are rare.
SlaveAnswer test_devices_answer(const TestDevices *devices) {
  int kind = (int)(devices->slave >> 54), lines = (int)(devices->slave >> 50 & 15);
  int waits = kind < 2 ? BUS_TIMEOUT - kind : kind % 2 ? 0 : kind / 2 % 6;
  return (SlaveAnswer){waits, lines > 1, lines < 3, devices->slave >> 16};
}

void test_devices_access(TestDevices *devices, BusAccess access) {
  uint32_t *word = &devices->built_in[access.address % BUILT_IN_WORDS];
  if (access.route == ROUTE_WISHBONE)
    devices->slave = stirred(devices->slave);
  else if (access.writes)
    write_lanes(word, access);
  else
    *word = *word * 5 + 1;
}
