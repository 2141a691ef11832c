#pragma once

// A part of the board's flash, which keeps its bytes without power; see docs/guide/storage.md.

#include <stddef.h>

#define OSE_SECTOR 4096 // the least that can be erased

// Stands for a sector, and cannot be read or written itself.
typedef struct {
  unsigned opaque;
} ose_storage;

// Declares `name` as the first so many bytes of a part. The parts are 0 to 7, of 256 KB each.
#define OSE_STORAGE(name, part, bytes)                                                             \
  _Static_assert((bytes) > 0 && (bytes) % OSE_SECTOR == 0 && (bytes) <= 64 * OSE_SECTOR,           \
                 "storage is 1 to 64 whole sectors of 4096 bytes");                                \
  extern ose_storage name[(bytes) / OSE_SECTOR] __asm__("device.storage" __OSE_SPELL(part))
#define __OSE_SPELL(part) #part

#define OSE_STORAGE_SIZE(name) (sizeof(name) / sizeof(ose_storage) * OSE_SECTOR)

// These give 0; or -1 and EIO, if the flash does not answer or does not then hold what it should.
// Erased bytes are 0xFF, and a write can only clear bits. Outside the part they trap.
int ose_storage_read(ose_storage *storage, unsigned offset, void *bytes, size_t size);
int ose_storage_write(ose_storage *storage, unsigned offset, const void *bytes, size_t size);
int ose_storage_erase(ose_storage *storage, unsigned offset, size_t size);
