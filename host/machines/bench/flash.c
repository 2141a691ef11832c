#include "machines/bench/flash.h"

#include "machines/bench/flash_timing.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  IGNORED = 0x00,
  PAGE_PROGRAM = 0x02,
  READ = 0x03,
  WRITE_DISABLE = 0x04,
  READ_STATUS_1 = 0x05,
  WRITE_ENABLE = 0x06,
  FAST_READ = 0x0B,
  ERASE_4K = 0x20,
  READ_STATUS_2 = 0x35,
  ERASE_32K = 0x52,
  ERASE_CHIP_TOO = 0x60,
  ENABLE_RESET = 0x66,
  READ_MAKER = 0x90,
  RESET = 0x99,
  READ_JEDEC_ID = 0x9F,
  WAKE = 0xAB,
  POWER_DOWN = 0xB9,
  ERASE_CHIP = 0xC7,
  ERASE_64K = 0xD8,
};
enum { STATUS_BUSY = 1, STATUS_WRITE_ENABLED = 2, STATUS_QUAD_ENABLED = 2 };
enum { WINBOND = 0xEF, MEMORY_TYPE = 0x40, CAPACITY = 0x18, DEVICE_ID = 0x17, FLOATING = 0xFF };
enum { PAGE_BYTES = 256, HEADER_BYTES = 4 }; // the header is a command and its address

enum { // in microseconds
  PROGRAM_TIME = 400,
  ERASE_4K_TIME = 45 * 1000,
  ERASE_32K_TIME = 120 * 1000,
  ERASE_64K_TIME = 150 * 1000,
  ERASE_CHIP_TIME = 40 * 1000 * 1000,
  WAKING_TIME = 3,
  FALLING_ASLEEP_TIME = 3,
  RESET_TIME = 30,
  DISTURBED_TIME = 2700,
};

enum { PICOSECONDS_PER_CYCLE = 1000 * 1000 * 1000 / CLOCK_KHZ };

struct Flash {
  uint8_t *cleared; // the bits that read 0, so that what is erased costs the host no memory
  uint64_t busy_until, deaf_until, off_at, disturbed_from;
  unsigned speedup;
  bool is_asleep, may_write, may_reset;
  FlashWatcher *watcher;
  void *context;
  FlashTiming timing;
  bool has_warned;

  // Since the chip was selected
  uint64_t count; // of whole bytes
  uint32_t address;
  uint8_t command, page[PAGE_BYTES];
  uint8_t bits, incoming, outgoing;
  bool out;
  const char *breach; // of the timing
};

Flash *flash_new(bool is_asleep) {
  Flash *flash = malloc(sizeof *flash);
  uint8_t *cleared = calloc(FLASH_CHIP_BYTES, 1);
  if (!flash || !cleared)
    abort();
  *flash = (Flash){cleared,      .off_at = NEVER,        .disturbed_from = NEVER,
                   .speedup = 1, .is_asleep = is_asleep, .timing = flash_timing_new(),
                   .out = true};
  return flash;
}

void flash_free(Flash *flash) {
  free(flash->cleared);
  free(flash);
}

static void note_change(const Flash *flash, uint32_t address, size_t size) {
  if (flash->watcher)
    flash->watcher(flash->context, address, size);
}

// Each bit is set with that chance. The same cut always leaves the same bits.
static uint8_t random_bits(unsigned short state[3], double chance) {
  uint8_t bits = 0;
  for (int i = 0; i < 8; i++)
    bits |= (erand48(state) < chance) << i;
  return bits;
}

// An erase first programs every cell, and then lifts them all together. So when it is cut short, a
// bit can be 0 that was 1.
static uint8_t half_erased(uint8_t cleared, unsigned short state[3], double progress) {
  const double programming = 0.25;
  return progress < programming ? cleared | random_bits(state, progress / programming)
                                : random_bits(state, (1 - progress) / (1 - programming));
}

// The memory changes at once, since nothing can read it until the time is up.
static void write_block(Flash *flash, uint64_t cycle, uint32_t size, uint64_t microseconds) {
  if (!flash->may_write)
    return;
  uint64_t duration = cycles_in(microseconds) / flash->speedup, cut = flash->off_at;
  flash->may_write = false;
  flash->busy_until = cycle + duration;
  bool is_torn = cut < flash->busy_until;
  double progress = is_torn ? (double)(cut - cycle) / (double)duration : 1;
  unsigned short state[] = {cut, cut >> 16, flash->address};
  uint32_t start = flash->address & ~(size - 1);
  uint8_t *cleared = flash->cleared + start;
  for (uint32_t i = 0; i < size; i++)
    if (flash->command == PAGE_PROGRAM)
      cleared[i] |= ~flash->page[i] & (is_torn ? random_bits(state, progress) : 0xFF);
    else
      cleared[i] = is_torn ? half_erased(cleared[i], state, progress) : 0;
  note_change(flash, start, size);
}

// A command acts only if the chip is deselected right behind its last byte.
static void execute(Flash *flash, uint64_t cycle) {
  uint8_t command = flash->command;
  if (command == WAKE && flash->is_asleep) {
    flash->is_asleep = false;
    flash->deaf_until = cycle + cycles_in(WAKING_TIME);
  } else if (command == PAGE_PROGRAM && flash->count > HEADER_BYTES) {
    write_block(flash, cycle, PAGE_BYTES, PROGRAM_TIME);
  } else if (flash->count == HEADER_BYTES) {
    switch (command) {
    case ERASE_4K: write_block(flash, cycle, 4 << 10, ERASE_4K_TIME); break;
    case ERASE_32K: write_block(flash, cycle, 32 << 10, ERASE_32K_TIME); break;
    case ERASE_64K: write_block(flash, cycle, 64 << 10, ERASE_64K_TIME); break;
    }
  } else if (flash->count == 1) {
    switch (command) {
    case WRITE_ENABLE:
    case WRITE_DISABLE: flash->may_write = command == WRITE_ENABLE; break;
    case ERASE_CHIP:
    case ERASE_CHIP_TOO: write_block(flash, cycle, FLASH_CHIP_BYTES, ERASE_CHIP_TIME); break;
    case POWER_DOWN:
      flash->is_asleep = true;
      flash->deaf_until = cycle + cycles_in(FALLING_ASLEEP_TIME);
      break;
    case RESET:
      flash->may_write &= !flash->may_reset;
      flash->deaf_until = cycle + flash->may_reset * cycles_in(RESET_TIME);
    }
  }
  flash->may_reset = command == ENABLE_RESET;
}

static void deselect(Flash *flash, uint64_t cycle) {
  if (flash->count && !flash->bits && cycle < flash->off_at)
    execute(flash, cycle);
  flash->count = flash->bits = flash->address = 0;
  flash->command = IGNORED;
  flash->out = true;
  flash->breach = NULL;
}

static bool accepts(const Flash *flash, uint64_t cycle, uint8_t command) {
  if (cycle < flash->deaf_until || cycle >= flash->off_at)
    return false;
  if (cycle < flash->busy_until)
    return command == READ_STATUS_1 || command == READ_STATUS_2;
  return !flash->is_asleep || command == WAKE;
}

// Data that runs over the end of a page wraps to its start.
static void take_byte(Flash *flash, uint64_t cycle, uint8_t byte) {
  if (!flash->count) {
    flash->command = accepts(flash, cycle, byte) ? byte : IGNORED;
    memset(flash->page, 0xFF, sizeof flash->page);
  } else if (flash->count < HEADER_BYTES) {
    flash->address = flash->address << 8 | byte;
  } else {
    flash->page[(flash->address + flash->count - HEADER_BYTES) % PAGE_BYTES] = byte;
  }
  flash->count++;
}

static uint8_t next_byte(const Flash *flash, uint64_t cycle) {
  static const uint8_t jedec_id[] = {FLOATING, WINBOND, MEMORY_TYPE, CAPACITY};
  uint64_t count = flash->count, header = HEADER_BYTES + (flash->command == FAST_READ);
  uint64_t address = (flash->address + count - header) % FLASH_CHIP_BYTES;
  switch (flash->command) {
  case READ_STATUS_1:
    return cycle < flash->busy_until ? STATUS_BUSY | STATUS_WRITE_ENABLED
                                     : flash->may_write * STATUS_WRITE_ENABLED;
  case READ_STATUS_2: return STATUS_QUAD_ENABLED;
  case READ_JEDEC_ID: return count < sizeof jedec_id ? jedec_id[count] : FLOATING;
  case READ_MAKER: return count < header ? FLOATING : address % 2 ? DEVICE_ID : WINBOND;
  case WAKE: return count < header ? FLOATING : DEVICE_ID;
  case READ:
  case FAST_READ: return count < header ? FLOATING : ~flash->cleared[address];
  default: return FLOATING;
  }
}

static FlashActivity activity_of(const Flash *flash) {
  bool is_in_header = flash->count < HEADER_BYTES;
  switch (flash->command) {
  case READ:
  case FAST_READ:
  case READ_MAKER: return (FlashActivity){is_in_header, true, flash->command == READ};
  case READ_STATUS_1:
  case READ_STATUS_2:
  case READ_JEDEC_ID: return (FlashActivity){.sends = true};
  case IGNORED:
  case WAKE: return (FlashActivity){.listens = !flash->count};
  default: return (FlashActivity){.listens = true};
  }
}

// The real chip might do anything with such a command. This one drops it, so that it is noticed.
static void check_timing(Flash *flash, uint64_t cycle, FlashPins pins) {
  const char *breach =
      flash_timing_check(&flash->timing, cycle * PICOSECONDS_PER_CYCLE, pins, activity_of(flash));
  if (pins.select && cycle < flash->deaf_until)
    breach = "it was still waking, falling asleep or being reset";
  flash->breach = flash->breach ? flash->breach : breach;
  if (!flash->breach || !flash->count)
    return;
  if (!flash->has_warned)
    fprintf(stderr, "bench: warning: a flash dropped a command, since %s\n", flash->breach);
  flash->has_warned = true;
  flash->command = IGNORED;
  flash->outgoing = FLOATING;
  flash->out = true;
}

bool flash_exchange(Flash *flash, uint64_t cycle, bool select, bool clock, bool in) {
  bool is_disturbed =
      cycle >= flash->disturbed_from && cycle - flash->disturbed_from < cycles_in(DISTURBED_TIME);
  bool has_edge = clock != flash->timing.pins.clock;
  check_timing(flash, cycle, (FlashPins){select, clock, in});
  if (!select) {
    deselect(flash, cycle);
  } else if (has_edge && clock) {
    flash->incoming = flash->incoming << 1 | (in || is_disturbed);
    if (!(flash->bits = (flash->bits + 1) % 8))
      take_byte(flash, cycle, flash->incoming);
  } else if (has_edge) {
    flash->outgoing = flash->bits ? flash->outgoing << 1 | 1 : next_byte(flash, cycle);
    flash->out = !flash->count || flash->outgoing >> 7;
  }
  return flash->out || is_disturbed;
}

void flash_command(Flash *flash, uint64_t cycle, const uint8_t *sent, size_t sent_size,
                   uint8_t *received, size_t received_size) {
  for (size_t i = 0; i < sent_size; i++)
    take_byte(flash, cycle, sent[i]);
  for (size_t i = 0; i < received_size; i++) {
    received[i] = next_byte(flash, cycle);
    take_byte(flash, cycle, FLOATING);
  }
  deselect(flash, cycle);
}

uint64_t flash_ready_at(const Flash *flash) {
  return flash->busy_until > flash->deaf_until ? flash->busy_until : flash->deaf_until;
}

void flash_speed_up(Flash *flash, unsigned factor) {
  flash->speedup = factor;
}

void flash_cut_power(Flash *flash, uint64_t cycle) {
  flash->off_at = cycle;
}

void flash_disturb(Flash *flash, uint64_t cycle) {
  flash->disturbed_from = cycle;
}

void flash_get(const Flash *flash, uint32_t address, uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    bytes[i] = ~flash->cleared[address + i];
}

void flash_put(Flash *flash, uint32_t address, const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    flash->cleared[address + i] = ~bytes[i];
  if (size)
    note_change(flash, address, size);
}

void flash_watch(Flash *flash, FlashWatcher *watcher, void *context) {
  flash->watcher = watcher;
  flash->context = context;
}
