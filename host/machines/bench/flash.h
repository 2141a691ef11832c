// A Winbond W25Q128JV flash, with its data sheet's typical times. It needs nothing but the C
// library, since the SystemC module holds one too.
#pragma once

#include "machines/bench/cycles.h"
#include <stdbool.h>
#include <stddef.h>

enum { FLASH_CHIP_BYTES = 1 << 24 };

typedef struct Flash Flash;

// It is erased. An FPGA leaves its own flash asleep, in deep power-down.
Flash *flash_new(bool is_asleep);
void flash_free(Flash *flash);

// Takes the pins after any change, and gives the level of its data output, which floats high. A
// command that breaks the chip's timing is dropped, with a warning for the first.
bool flash_exchange(Flash *flash, uint64_t cycle, bool select, bool clock, bool in);

// The same for a whole command, which takes no time: bytes are sent, and then others received.
void flash_command(Flash *flash, uint64_t cycle, const uint8_t *sent, size_t sent_size,
                   uint8_t *received, size_t received_size);

// When it will have finished writing or waking.
uint64_t flash_ready_at(const Flash *flash);

// Makes programming and erasing so many times as quick.
void flash_speed_up(Flash *flash, unsigned factor);

// Has the power fail at a cycle to come. A write that is not over by then stays half done.
void flash_cut_power(Flash *flash, uint64_t cycle);

// Has both data wires pulled high from that cycle on, for as long as an FT2232H does it.
void flash_disturb(Flash *flash, uint64_t cycle);

// These reach the memory as a programmer does, and must stay inside it.
void flash_get(const Flash *flash, uint32_t address, uint8_t *bytes, size_t size);
void flash_put(Flash *flash, uint32_t address, const uint8_t *bytes, size_t size);

// From now on, that function hears of each change of the memory.
typedef void FlashWatcher(void *context, uint32_t address, size_t size);
void flash_watch(Flash *flash, FlashWatcher *watcher, void *context);
