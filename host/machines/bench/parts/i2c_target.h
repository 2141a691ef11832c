// The pins' side of a part on an I2C bus, with the bus's pull-up resistors.
#pragma once

#include "machines/bench/part.h"

typedef struct I2cTarget I2cTarget;
struct I2cTarget {
  Part part; // first, so that a Part * is an I2cTarget *
  uint16_t scl, sda;
  uint8_t address;
  uint64_t stretch; // for so long it holds the clock low, behind each acknowledgement

  // `index` counts the bytes behind the address.
  void (*write)(I2cTarget *target, uint64_t cycle, unsigned index, uint8_t byte);
  uint8_t (*read)(I2cTarget *target, uint64_t cycle, unsigned index);

  enum { I2C_IDLE, I2C_ADDRESS, I2C_WRITE, I2C_READ } phase;
  uint16_t levels;
  unsigned index, clocks; // the rising edges of this byte
  uint8_t byte;
  uint64_t held_until;
};

void i2c_target_react(Part *part, uint64_t cycle, uint16_t levels);
