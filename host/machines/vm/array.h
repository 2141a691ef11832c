// Arrays in host memory.
#pragma once

#include "machines/vm/machine.h"
#include "machines/vm/width.h"

// A new array of undefined elements, or NULL if its owner has no room for it.
Array *array_new(Machine *m, Owner owner, int type, int64_t count);

// What it would cost a compartment on the core.
Charge array_charge(Owner owner, int type, int64_t count);

// Every pointer to the array dies.
void array_free(Machine *m, Array *array);

void memory_init(Memory *memory);
void memory_clear(Memory *memory);

INLINE int element_size(int bits) {
  return bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : bits / 8;
}

INLINE int64_t array_get(const Array *array, int64_t index) {
  int64_t raw = array->bits <= 8    ? ((const uint8_t *)array->elements)[index]
                : array->bits <= 16 ? ((const uint16_t *)array->elements)[index]
                                    : ((const uint32_t *)array->elements)[index];
  return type_is_signed(array->type) ? sign_extend(raw, array->bits) : raw;
}

// The value must be one of the array's type.
INLINE void array_set(Array *array, int64_t index, int64_t value) {
  if (array->bits <= 8)
    ((uint8_t *)array->elements)[index] = value;
  else if (array->bits <= 16)
    ((uint16_t *)array->elements)[index] = value;
  else
    ((uint32_t *)array->elements)[index] = value;
}

INLINE Pointer array_start(Array *array) {
  return (Pointer){.array = array, .serial = array->serial, .type = array->type};
}

INLINE bool pointer_is_dead(const Pointer *pointer) {
  return pointer->array && pointer->array->serial != pointer->serial;
}
