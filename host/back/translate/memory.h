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

static inline size_t offset_of(uint32_t pointer) {
  return GET(OSE_PTR_ADDRESS, pointer - DATA_BASE);
}
