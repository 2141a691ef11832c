// What the board's flash holds, and the commands that it takes.
#pragma once

#include "protocol.h"

// The bitstream comes first. A program is four bytes that name the core it is for, then its
// packets. Programs' storage is the second half of the smallest flash that a supported board has.
#define FLASH_OFFSET 0x100000
#define FLASH_SIGNATURE ('O' << 24 | 'S' << 16 | PROTOCOL_VERSION << 8 | OSE_REVISION) // high first
#define FLASH_STORAGE_BITS 22
#define FLASH_STORAGE (1 << FLASH_STORAGE_BITS) // where it starts, and its size

#define FLASH_PAGE 256 // the most that one command writes
#define FLASH_TRIES 3

#define FLASH_PROGRAM 0x02
#define FLASH_READ 0x03
#define FLASH_STATUS 0x05 // bit 0 is set while it is busy
#define FLASH_WRITE_ENABLE 0x06
#define FLASH_ERASE_SECTOR 0x20
#define FLASH_IDENTIFY 0x9F // the third byte is the log2 of its size
#define FLASH_WAKE 0xAB

// Selects the flash, shifts `count` bits out of the top of w1, and as many in at its bottom.
#define EXCHANGE_BITS(count) \
  9: srl w0, w1, 31; sll w1, w1, 1; or w0, w0, PUT(OSE_FLASH_SELECT, 1); out OSE_PORT_FLASH, w0; \
  add count, count, -1; or w0, w0, PUT(OSE_FLASH_CLOCK, 1); out OSE_PORT_FLASH, w0; \
  in w0, OSE_PORT_FLASH; or w1, w1, w0; bne count, 0, 9b
