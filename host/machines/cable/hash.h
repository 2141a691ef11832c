// The check on packets, frames and lines.
#pragma once

#include "target/runtime/protocol.h"
#include <stddef.h>
#include <stdint.h>

static inline uint32_t hash_bytes(uint32_t hash, const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ bytes[i]) * HASH_PRIME;
  return hash;
}
