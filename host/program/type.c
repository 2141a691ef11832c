#include "program/type.h"

#include <stddef.h>

int type_bits(int type) {
  static const int bits[] = {8, 16, 32, 4, 2, 1, 12, 20, 24, 28};
  return bits[(type - TYPE_SINT8) / 2];
}

int32_t type_extend(int type, uint32_t value) {
  int spare = 32 - type_bits(type);
  uint32_t top = value << spare;
  return type_is_signed(type) ? (int32_t)top >> spare : (int32_t)(top >> spare);
}

const char *type_name(int type) {
  static const char *const names[TYPE_LAST_INTEGER + 1] = {
      NULL,     "VPTR",   "SINT8",  "UINT8",  "SINT16", "UINT16", "SINT32", "UINT32",
      "SINT4",  "UINT4",  "SINT2",  "UINT2",  "SINT1",  "UINT1",  "SINT12", "UINT12",
      "SINT20", "UINT20", "SINT24", "UINT24", "SINT28", "UINT28",
  };
  return type >= 0 && type <= TYPE_LAST_INTEGER ? names[type] : NULL;
}
