// Pointers, loads and stores.
#pragma once

#include "machines/vm/array.h"
#include "machines/vm/integer.h"

INLINE bool set_pointer(Machine *m, const Step *step) {
  Array *data = m->data[step->source->label];
  m->pointers[step->dest] =
      data ? array_start(data) : (Pointer){.type = TYPE_CODE, .step = step->target};
  return true;
}

INLINE bool copy_pointer(Machine *m, const Step *step) {
  m->pointers[step->dest] = m->pointers[step->pointer];
  return true;
}

INLINE bool move_pointer(Machine *m, const Step *step) {
  const IntegerState *offset = &m->integers[step->a];
  const Pointer *from = &m->pointers[step->pointer];
  REQUIRE(offset->bit >= step->bit, BAD_BITS);
  REQUIRE(fits(offset->value, step->bit), BITS_RANGE_OVER);
  REQUIRE(from->array && from->type == step->value, TYP_MISMATCH);
  int64_t index;
  REQUIRE(!__builtin_add_overflow(from->index, offset->value, &index), PTR_RANGE_OVER);
  Pointer *to = &m->pointers[step->dest];
  to->array = from->array;
  to->serial = from->serial;
  to->type = from->type;
  to->index = index;
  return true;
}

// Checks that `count` elements of that type, from the pointer on, may be reached.
INLINE bool check_access(Machine *m, const Pointer *pointer, int type, int64_t count) {
  REQUIRE(pointer->array, TYP_MISMATCH);
  REQUIRE(!pointer_is_dead(pointer), DEAD_PTR);
  REQUIRE(pointer->type == type, TYP_MISMATCH);
  REQUIRE(pointer->index >= 0 && pointer->index <= pointer->array->count - count, PTR_RANGE_OVER);
  return true;
}

INLINE bool load(Machine *m, const Step *step) {
  const Pointer *pointer = &m->pointers[step->pointer];
  if (!check_access(m, pointer, step->value, 1))
    return false;
  const Array *array = pointer->array;
  if (G_UNLIKELY(!array->defined[pointer->index])) {
    REQUIRE(step->prefixes & PREFIX_1, BAD_BITS);
    m->integers[step->dest] = (IntegerState){0};
    return true;
  }
  int bit = step->prefixes & PREFIX_1 ? MIN(step->bit, array->bits) : step->bit;
  return set_result(m, step, array_get(array, pointer->index), bit);
}

INLINE bool store_value(Machine *m, const Step *step, int64_t value) {
  const Pointer *pointer = &m->pointers[step->pointer];
  if (!check_access(m, pointer, step->value, 1))
    return false;
  Array *array = pointer->array;
  REQUIRE(array->owner != OWNER_FILE, BAD_ACCESS);
  int64_t cut = type_is_signed(array->type) ? sign_extend(value, array->bits)
                                            : value & ((INT64_C(1) << array->bits) - 1);
  bool is_whole = cut == value;
  REQUIRE(is_whole || step->prefixes, BITS_RANGE_OVER);
  array_set(array, pointer->index, cut);
  array->defined[pointer->index] =
      !(step->prefixes & PREFIX_2) && (is_whole || step->prefixes & PREFIX_0);
  return true;
}

INLINE bool store(Machine *m, const Step *step) {
  const IntegerState *source = &m->integers[step->a];
  REQUIRE(source->bit >= step->bit || step->prefixes & PREFIX_2, BAD_BITS);
  return store_value(m, step, source->value);
}

INLINE bool load_pointer(Machine *m, const Step *step) {
  const Pointer *pointer = &m->pointers[step->pointer];
  if (!check_access(m, pointer, TYPE_VPTR, 1))
    return false;
  REQUIRE(pointer->array->defined[pointer->index], BAD_BITS);
  m->pointers[step->dest] = ((const Pointer *)pointer->array->elements)[pointer->index];
  return true;
}

INLINE bool store_pointer(Machine *m, const Step *step) {
  const Pointer *pointer = &m->pointers[step->pointer];
  if (!check_access(m, pointer, TYPE_VPTR, 1))
    return false;
  ((Pointer *)pointer->array->elements)[pointer->index] = m->pointers[step->b];
  pointer->array->defined[pointer->index] = true;
  return true;
}

// PDIF and PCMPcc.
INLINE bool relate_pointers(Machine *m, const Step *step) {
  const Pointer *a = &m->pointers[step->pointer], *b = &m->pointers[step->b];
  Opcode op = step->source->op;
  if (op == OP_PCMPE || op == OP_PCMPNE) {
    bool is_same = a->type == b->type && a->serial == b->serial && a->index == b->index;
    return set_condition(m, step, is_same ? ORDER_EQUAL : ORDER_NONE);
  }
  REQUIRE(a->array && b->array, TYP_MISMATCH);
  REQUIRE(!pointer_is_dead(a) && !pointer_is_dead(b), DEAD_PTR);
  REQUIRE(op != OP_PDIF || a->type == step->value, TYP_MISMATCH);
  REQUIRE(a->array == b->array, PTR_RANGE_OVER);
  int64_t difference = a->index - b->index;
  if (op == OP_PDIF)
    return set_result(m, step, difference, step->bit);
  return set_condition(m, step, ORDER_LESS << ((difference >= 0) + (difference > 0)));
}
