#include "machines/bench/parts/i2c_target.h"

enum { ACKNOWLEDGE_CLOCK = 9 };

static void pull_low(I2cTarget *target, uint16_t pin, bool pulls) {
  if (pulls)
    part_drive(&target->part, pin, false);
  else
    part_release(&target->part, pin);
}

// Bits are shifted in while reading too, which brings the next one to send to the top.
static void on_rising_clock(I2cTarget *target, bool data) {
  if (++target->clocks < ACKNOWLEDGE_CLOCK)
    target->byte = target->byte << 1 | data;
  else if (target->phase == I2C_READ && data)
    target->phase = I2C_IDLE;
}

static void on_falling_clock(I2cTarget *target, uint64_t cycle) {
  if (target->clocks == ACKNOWLEDGE_CLOCK - 1) {
    if (target->phase == I2C_ADDRESS && target->byte >> 1 != target->address)
      target->phase = I2C_IDLE;
    if (target->phase == I2C_WRITE)
      target->write(target, cycle, target->index++, target->byte);
    pull_low(target, target->sda, target->phase == I2C_ADDRESS || target->phase == I2C_WRITE);
    return;
  }
  if (target->clocks == ACKNOWLEDGE_CLOCK) {
    target->clocks = 0;
    target->held_until = cycle + target->stretch;
    if (target->phase == I2C_ADDRESS)
      target->phase = target->byte & 1 ? I2C_READ : I2C_WRITE;
    if (target->phase == I2C_READ)
      target->byte = target->read(target, cycle, target->index++);
  }
  pull_low(target, target->sda, target->phase == I2C_READ && !(target->byte & 0x80));
}

void i2c_target_react(Part *part, uint64_t cycle, uint16_t levels) {
  I2cTarget *target = (I2cTarget *)part;
  uint16_t changed = levels ^ target->levels;
  bool clock = levels & target->scl, data = levels & target->sda;
  target->levels = levels;
  if (changed & target->scl && target->phase != I2C_IDLE) {
    if (clock)
      on_rising_clock(target, data);
    else
      on_falling_clock(target, cycle);
  } else if (changed & target->sda && !(changed & target->scl) && clock) { // a stop or a start
    target->phase = data ? I2C_IDLE : I2C_ADDRESS;
    target->index = target->clocks = 0;
  }
  pull_low(target, target->scl, cycle < target->held_until);
  if (cycle < target->held_until)
    part->due = target->held_until;
}
