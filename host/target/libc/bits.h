// Views of a value as its bits.
#pragma once

#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) Word;
typedef uint16_t __attribute__((may_alias)) Half;

typedef union {
  double real;
  uint64_t bits;
} Double;
typedef union {
  float real;
  uint32_t bits;
} Single;

static inline uint32_t high_product(uint32_t a, uint32_t b) {
  return (uint64_t)a * b >> 32;
}
