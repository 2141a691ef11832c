// Fills the data memory and the descriptors, from the bottom up.
#pragma once

#include "back/translate/translator.h"
#include <string.h>

enum { TABLE_ATTRIBUTES = OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, 1) };

// Past the end of memory nothing is kept, but the size goes on counting for the message.
static inline void put(Translator *t, size_t offset, uint32_t value, int bytes) {
  value = GUINT32_TO_LE(value);
  if (offset + bytes <= DATA_BYTES)
    memcpy(t->rom->data->data + offset, &value, bytes);
}

static inline void put_pointer(Translator *t, uint32_t offset, uint32_t pointer) {
  put(t, offset, pointer, 4);
  g_array_append_val(t->rom->pointers, offset);
}

static inline void set_descriptor(Translator *t, int descriptor, uint32_t attributes, size_t start,
                                  size_t end) {
  Descriptor entry = {POINTER(descriptor, attributes), BOUNDS(DATA_BASE + start, DATA_BASE + end)};
  g_array_append_val(t->rom->descriptors, entry);
}

// Returns the offset of new room.
static inline size_t reserve(Translator *t, size_t bytes) {
  size_t start = t->data_bytes;
  t->data_bytes += (bytes + 3) / 4 * 4;
  return start;
}

// Returns a pointer to a new object.
static inline uint32_t new_object(Translator *t, uint32_t attributes, size_t bytes) {
  size_t start = reserve(t, bytes);
  set_descriptor(t, t->descriptors, attributes, start, start + bytes);
  return POINTER(t->descriptors++, DATA_BASE + start);
}

static inline size_t shelf_bytes(const Translator *t) {
  return SHELF_BIAS + SHELF_OWNERS + (t->facts.has_owners ? SHARED_DESCRIPTORS : 0);
}

// Likewise, with a shared descriptor while a shelf is left.
static inline uint32_t new_shared_object(Translator *t, uint32_t attributes, size_t bytes) {
  Shelf *shelf = &t->shelves[attributes];
  bool is_full = !shelf->generation || shelf->used == SHARED_DESCRIPTORS;
  if (is_full && t->shelf_count == SHELF_COUNT)
    return new_object(t, attributes, bytes);
  size_t start = reserve(t, bytes);
  if (is_full) {
    *shelf = (Shelf){++t->shelf_count, .start = reserve(t, shelf_bytes(t)) + SHELF_BIAS};
    put(t, AT_SHELVES + 2 * (size_t)(shelf->generation - 1), shelf->start, 2);
    put(t, shelf->start + SHELF_ATTRIBUTES, attributes, 1);
  }
  put(t, shelf->start + 4 * (size_t)shelf->used,
      BOUNDS(DATA_BASE + start, DATA_BASE + start + bytes), 4);
  return PUT(OSE_PTR_GENERATION, shelf->generation) |
         POINTER(FIRST_SHARED_DESCRIPTOR + shelf->used++, DATA_BASE + start);
}

static inline size_t offset_of(uint32_t pointer) {
  return GET(OSE_PTR_ADDRESS, pointer - DATA_BASE);
}
