// What the board's flash holds, and the commands that it takes.
#pragma once

#include "protocol.h"

// The bitstream comes first. The stored program is four bytes that name the core it is for, its
// packets, and any lines. Then come the lines of a program that a host has loaded, and the storage,
// which ends with the smallest flash that a supported board has.
#define FLASH_OFFSET 0x100000
#define FLASH_SIGNATURE ('O' | 'S' << 8 | PROTOCOL_VERSION << 16 | OSE_REVISION << 24)
#define FLASH_PROGRAM_ROOM 0x280000
#define FLASH_LOADED (FLASH_OFFSET + FLASH_PROGRAM_ROOM)
#define FLASH_STORAGE (FLASH_LOADED + FLASH_PROGRAM_ROOM)
#define FLASH_STORAGE_BITS 21
#define FLASH_SIZE_BITS 23

// What a large program reads as it runs is kept in lines: a bit for each word that is a pointer,
// the words, and a hash of those, of the line's number and of the whole program.
#define LINE_BITS 6
#define LINE_BYTES (1 << LINE_BITS)
#define LINE_MARK_BYTES 2
#define LINE_IN_FLASH (LINE_MARK_BYTES + LINE_BYTES + 4)

// The kernel keeps the last ones that it has read. A line has two slots to choose from.
#define LINE_SETS 8
#define LINE_SLOT (LINE_BYTES + 8)
#define LINE_CACHE_BYTES (2 * LINE_SETS * LINE_SLOT)

// A constant has a record for each of its names, by descriptor and then by the low bits of the
// generation. Its first byte has the address CONSTANT_MARGIN.
#define CONSTANT_START 0 // the pointer to that byte
#define CONSTANT_SIZE 4
#define CONSTANT_PLACE 8 // among the lines
#define CONSTANT_RECORD_BITS 4
#define CONSTANT_GENERATION_BITS 5
#define CONSTANT_MARGIN DATA_BASE // so that a pointer may stray as far as from any object

#define FLASH_PAGE 256     // the most that one command writes
#define FLASH_BLOCK 0x8000 // what a host writes at a time
#define FLASH_TRIES 3

#define FLASH_PROGRAM 0x02
#define FLASH_READ 0x03
#define FLASH_STATUS 0x05 // bit 0 is set while it is busy
#define FLASH_WRITE_ENABLE 0x06
#define FLASH_ERASE_SECTOR 0x20
#define FLASH_ERASE_BLOCK 0x52
#define FLASH_IDENTIFY 0x9F // the third byte is the log2 of its size
#define FLASH_WAKE 0xAB

#define FLASH_PULSE (PUT(OSE_FLASH_SELECT, 1) | PUT(OSE_FLASH_CLOCK, 1))

// Selects the flash, and shifts `count` bits out of the top of w1. That then gets the last byte
// that came in, which has arrived by the time the loop's end has been mispredicted.
#define EXCHANGE_BITS(count) \
  9: srl w0, w1, 31; sll w1, w1, 1; or w0, w0, PUT(OSE_FLASH_SELECT, 1); out OSE_PORT_FLASH, w0; \
  add count, count, -1; or w0, w0, PUT(OSE_FLASH_CLOCK, 1); out OSE_PORT_FLASH, w0; \
  bne count, 0, 9b; in w1, OSE_PORT_FLASH

// With FLASH_PULSE in w0. Two pulses need a word between them.
#define REST li zero, 0
#define PULSE out OSE_PORT_FLASH, w0

// An FT2232H pulls the flash's data wires high for 2.7 ms while USB enumerates it, so no failure
// is believed at once. This waits for 4 ms or more.
#define OUTLAST_USB(count) \
  in count, OSE_PORT_CLOCK_KHZ; add count, count, count; 9: add count, count, -1; bne count, 0, 9b

#define WAKE_FLASH \
  li w1, FLASH_WAKE << 24; li w2, 8; call back0, command_flash; out OSE_PORT_FLASH, zero

// After lines have been read. While the flash is selected, a board may have to keep an LED dark.
#define END_READING out OSE_PORT_FLASH, zero; sw root, root, AT_NEXT_LINE

// Only the program's own storage makes it so. `root` is no line's number.
#define IF_FLASH_IS_WRITING(label) \
  lw w0, root, AT_NEXT_LINE; bne w0, 0, 9f, LIKELY; call back1, poll_flash; add w0, w1, -255; \
  beq w0, 0, 9f; bodd w1, label; sw root, root, AT_NEXT_LINE; 9:

// The kernel cannot leave what it has begun, so other threads wait too.
#define OUTLAST_WRITING 8: IF_FLASH_IS_WRITING(8b)
