// Element types of arrays.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
  TYPE_VPTR = 1,
  TYPE_SINT8,
  TYPE_UINT8,
  TYPE_SINT16,
  TYPE_UINT16,
  TYPE_SINT32,
  TYPE_UINT32,
  TYPE_LAST_INTEGER = 21,
};

static inline bool type_is_integer(int type) {
  return type >= TYPE_SINT8 && type <= TYPE_LAST_INTEGER;
}

// Whether an array can be allocated with it.
static inline bool type_is_element(int type) {
  return type == TYPE_VPTR || type_is_integer(type);
}

static inline bool type_is_signed(int type) {
  return type % 2 == 0;
}

// The width of an integer type.
int type_bits(int type);

// The low bits of `value` that an integer type holds, extended as the type says.
int32_t type_extend(int type, uint32_t value);

// "SINT8" and so on, or NULL if no type has that number.
const char *type_name(int type);
