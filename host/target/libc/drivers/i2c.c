// An I2C master in software, to NXP's UM10204. A wire is pulled low by driving it, and otherwise
// left to its resistor. The bus has least times and no longest, so an interrupt does no harm.
#include "driver.h"

typedef struct ose_i2c Bus;
typedef struct ose_i2c_wire Wire;

enum { FAST_MODE_HERTZ = 400000, ADDRESSES = 128, RECOVERY_CLOCKS = 9, PATIENCE = 100000 };

// The least cycles of a round of spin(), and of what else is done in each half of a clock.
enum { ROUND = 2, WORK_WHILE_LOW = 32, WORK_WHILE_HIGH = 38 };

INLINED static inline void spin(int rounds) {
#pragma clang loop unroll(disable)
  do
    __asm__ volatile("");
  while (--rounds);
}

INLINED static inline void set(Wire wire, bool level) {
  change_bits(&wire.pmod->drives, wire.bit, !level);
}

INLINED static inline bool is_high(Wire wire) {
  return wire.pmod->levels & wire.bit;
}

static void fail(Bus *bus, int error) {
  if (!bus->error)
    bus->error = error;
}

// A part may stretch the clock by holding it low. One that has outlasted us is not awaited again.
__attribute__((noinline, cold)) static void await_clock(Bus *bus) {
  uint64_t end = __osecpu_cycles() + (uint64_t)bus->patience * divide_up(__osecpu_khz(), 1000);
  for (bool is_late = bus->error == ETIMEDOUT; !is_high(bus->scl);
       is_late = __osecpu_cycles() > end)
    if (is_late) {
      bus->error = ETIMEDOUT;
      return;
    }
}

// From the clock's fall to its rise. The first look gives a quick wire the time to rise.
INLINED static inline void present(Bus *bus, Wire scl, Wire sda, bool level) {
  set(scl, false);
  set(sda, level);
  spin(bus->low_rounds);
  set(scl, true);
  (void)is_high(scl);
  if (__builtin_expect(!is_high(scl), 0))
    await_clock(bus);
}

// Sends the bits, highest first, and returns what the wire showed. A 1 leaves it to the part.
__attribute__((noinline)) static unsigned exchange(Bus *bus, unsigned bits, unsigned count) {
  Wire scl = bus->scl, sda = bus->sda;
  unsigned seen = 0;
  while (count--) {
    present(bus, scl, sda, bits >> count & 1);
    seen = seen << 1 | is_high(sda);
    spin(bus->high_rounds);
  }
  return seen;
}

// A start or a stop: the data changes while the clock is high.
static void signal(Bus *bus, bool level) {
  spin(bus->setup_rounds);
  set(bus->sda, level);
  spin(bus->setup_rounds);
}

// A part that was cut off in the middle of a byte holds the data low until it has sent the rest.
static void claim(Bus *bus) {
  set(bus->sda, true);
  set(bus->scl, true);
  if (!is_high(bus->scl))
    await_clock(bus);
  spin(bus->setup_rounds);
  for (int clocks = 0; !is_high(bus->sda) && !bus->error; clocks++)
    clocks < RECOVERY_CLOCKS ? (void)exchange(bus, 1, 1) : fail(bus, EBUSY);
}

static void send(Bus *bus, unsigned byte, int refusal) {
  unsigned seen = exchange(bus, byte << 1 | 1, 9);
  if (seen != byte << 1)
    fail(bus, seen >> 1 == byte ? refusal : EBUSY);
}

static void address_part(Bus *bus, unsigned address, bool reads) {
  signal(bus, false);
  send(bus, address << 1 | reads, ENXIO);
}

int ose_i2c_transfer(Bus *bus, unsigned address, const void *sent, size_t sent_size, void *received,
                     size_t received_size) {
  if (address >= ADDRESSES)
    return refuse(EINVAL);
  bus->error = 0;
  claim(bus);
  if (bus->error)
    return refuse(bus->error);
  if (sent_size || !received_size) {
    address_part(bus, address, false);
    for (size_t i = 0; i < sent_size && !bus->error; i++)
      send(bus, ((const unsigned char *)sent)[i], EIO);
    if (received_size && !bus->error)
      exchange(bus, 1, 1);
  }
  if (received_size && !bus->error)
    address_part(bus, address, true);
  for (size_t i = 0; i < received_size && !bus->error; i++) // the last is not acknowledged
    ((unsigned char *)received)[i] = exchange(bus, 0xFF << 1 | (i + 1 == received_size), 9) >> 1;
  exchange(bus, 0, 1);
  signal(bus, true);
  return bus->error ? refuse(bus->error) : 0;
}

static Wire open_wire(unsigned pin) {
  Wire wire = {pmod_of(pin), bit_of(pin)};
  set(wire, true);
  change_bits(&wire.pmod->outputs, wire.bit, false);
  return wire;
}

static int rounds_of(int cycles) {
  return cycles > ROUND ? (cycles + ROUND - 1) / ROUND : 1;
}

// The clock is low for 9/16 of its period, which meets the least times of both modes. That is also
// long enough for the times around a start and a stop.
int ose_i2c_open(Bus *bus, unsigned scl_pin, unsigned sda_pin, unsigned hertz) {
  if (scl_pin >= PINS || sda_pin >= PINS || scl_pin == sda_pin || !hertz || hertz > FAST_MODE_HERTZ)
    return refuse(EINVAL);
  int period = (int)divide_up(clock_hertz(), hertz), low = period * 9 / 16 + 1;
  *bus = (Bus){.patience = PATIENCE,
               .scl = open_wire(scl_pin),
               .sda = open_wire(sda_pin),
               .low_rounds = rounds_of(low - WORK_WHILE_LOW),
               .high_rounds = rounds_of(period - low - WORK_WHILE_HIGH),
               .setup_rounds = rounds_of(low)};
  return 0;
}
