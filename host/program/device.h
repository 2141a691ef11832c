// The devices that a program can be given. A remark with a device's name makes the DATA or WOBJECT
// behind it that device's registers. See docs/guide/peripherals.md.
#pragma once

#include "program/program.h"

enum { REMARK_DEVICE = 0x110 }; // numbers: the name's characters

// Addresses count words. The Wishbone windows come first, then the built-in devices, and then
// the parts of the flash, in which a word stands for a sector.
enum { DEVICE_WINDOW_WORDS = 1024, DEVICE_BUILT_IN = 8 * DEVICE_WINDOW_WORDS };
enum { DEVICE_STORAGE = DEVICE_BUILT_IN + DEVICE_WINDOW_WORDS, STORAGE_PART_SECTORS = 64 };

typedef struct {
  const char *name;
  int address, words;
  bool read_only;
} Device;

#define DEVICE_NAMES                                                                               \
  "leds, buttons, pmod0, pmod1, timer, interrupts, edges, timer0, timer1, watchdog, uart, spi, "   \
  "pwm, storage0 to storage7 and wishbone0 to wishbone7"

// Each of these gives NULL if there is no such device.
const Device *device_named(const char *name);
const Device *device_of_remark(const Instruction *in);

// The device that the DATA or WOBJECT at this index stands for; and how many bytes of it.
const Device *device_at(const Program *program, int index);
int device_bytes(const Program *program, int index);

static inline bool is_storage(const Device *device) {
  return device && device->address >= DEVICE_STORAGE;
}

// Whether the program is given a device whose name starts so; or, with no name, any.
bool names_device(const Program *program, const char *name);

// The caller owns its `items`.
Instruction device_remark(const Device *device);
