// The word instructions.
#pragma once

#include "machines/vm/machine.h"
#include "program/word.h"
#include <string.h>

INLINE uint32_t rotated_right(uint32_t bits, uint32_t count) {
  return bits >> count % 32 | bits << -count % 32;
}

INLINE bool word_calculate(Machine *m, const Step *step, Opcode op, uint32_t b) {
  IntegerState first = m->integers[step->a];
  uint32_t a = first.value, result;
  if (op == OP_WADD) {
    m->integers[step->dest] = word_advance(&m->objects, first, (int32_t)b);
    return true;
  }
  REQUIRE(first.bit >= 32, BAD_BITS);
  switch (op) {
  case OP_WSUB: result = a - b; break;
  case OP_WMUL: result = a * b; break;
  case OP_WAND: result = a & b; break;
  case OP_WOR: result = a | b; break;
  case OP_WXOR: result = a ^ b; break;
  case OP_WSHL: result = a << b % 32; break;
  case OP_WSHR: result = a >> b % 32; break;
  case OP_WSAR: result = (int32_t)a >> b % 32; break;
  case OP_WROL: result = rotated_right(a, -b); break;
  case OP_WROR: result = rotated_right(a, b); break;
  case OP_WFIELD: result = rotated_right(a, b) & UINT32_MAX >> (32 - step->value) % 32; break;
  case OP_WSIGN8: result = (a & 0x7F) - (a & 0x80); break;
  case OP_WSIGN16: result = (a & 0x7FFF) - (a & 0x8000); break;
  case OP_WMULH: result = (uint64_t)a * b >> 32; break;
  default: REQUIRE(b, DIVISION_BY_ZERO); result = op == OP_WDIV ? a / b : a % b;
  }
  m->integers[step->dest] = word_integer(result);
  return true;
}

INLINE bool word_registers(Machine *m, const Step *step, Opcode op) {
  REQUIRE(m->integers[step->b].bit >= 32, BAD_BITS);
  return word_calculate(m, step, op, m->integers[step->b].value);
}

INLINE int64_t scaled_index(const Machine *m, const Step *step) {
  return (int64_t)m->integers[step->b].value * (1 << step->mode);
}

INLINE bool word_probe(Machine *m, const Step *step) {
  IntegerState index = m->integers[step->b];
  REQUIRE(index.bit >= 32, BAD_BITS);
  IntegerState to = word_advance(&m->objects, m->integers[step->a], index.value);
  bool may_wrap = ABS((int64_t)index.value) * step->value >= PROBED_DISTANCE;
  m->integers[step->dest] = may_wrap ? word_integer(to.value) : to;
  return true;
}

// Upper bits tell windows apart, but not the blocks that lie beyond them.
INLINE bool word_apart(Machine *m, const Step *step) {
  enum { FARTHEST = UINT32_MAX >> WINDOW_BITS };
  IntegerState pointer = m->integers[step->a], address = m->integers[step->b];
  REQUIRE(pointer.bit >= 32 && address.bit >= 32, BAD_BITS);
  const Object *object = object_of(&m->objects, pointer);
  int64_t offset = offset_in(object, address), outside = MAX(-offset, offset - object->extent);
  uint32_t distance = object_is_alive(object) ? CLAMP(outside, 0, FARTHEST - 1) : FARTHEST;
  m->integers[step->dest] =
      word_integer(is_in_window(address.value) ? (uint32_t)(pointer.value ^ address.value)
                                               : distance << WINDOW_BITS);
  return true;
}

INLINE bool word_index(Machine *m, const Step *step) {
  REQUIRE(m->integers[step->b].bit >= 32, BAD_BITS);
  m->integers[step->dest] = word_advance(&m->objects, m->integers[step->a], scaled_index(m, step));
  return true;
}

INLINE bool word_comparable(Machine *m, const Step *step, IntegerState a, IntegerState b) {
  REQUIRE((a.bit >= 32 && b.bit >= 32) ||
              (a.bit && step->mode == WORD_PARITY && step->source->op == OP_WBRANCHI),
          BAD_BITS);
  return true;
}

INLINE bool word_holds(WordCondition condition, int32_t a, int32_t b) {
  switch (condition) {
  case WORD_EQ: return a == b;
  case WORD_NE: return a != b;
  case WORD_LT: return a < b;
  case WORD_GE: return a >= b;
  case WORD_LTU: return (uint32_t)a < (uint32_t)b;
  case WORD_GEU: return (uint32_t)a >= (uint32_t)b;
  default: return (a ^ b) & 1;
  }
}

INLINE bool word_set(Machine *m, const Step *step, int32_t truth) {
  IntegerState a = m->integers[step->a], b = m->integers[step->b];
  if (!word_comparable(m, step, a, b))
    return false;
  m->integers[step->dest] = word_integer(word_holds(step->mode, a.value, b.value) ? truth : 0);
  return true;
}

INLINE bool word_address(Machine *m, const Step *step) {
  m->integers[step->dest] = m->objects.of_label[step->source->label];
  return true;
}

// Checks that `size` bytes at that distance from the pointer may be read, and finds them.
INLINE bool word_reach(Machine *m, IntegerState pointer, int64_t distance, int64_t size,
                       Object **object, int64_t *offset) {
  *object = object_of(&m->objects, pointer);
  *offset = offset_in(*object, pointer) + distance;
  if (G_LIKELY(*offset >= 0 && *offset + size <= (*object)->size && (size || (*object)->size)))
    return true;
  REQUIRE(points_to_data(pointer) && (*object)->kind != OBJECT_ENTRY, TYP_MISMATCH);
  REQUIRE(object_is_alive(*object), DEAD_PTR);
  REQUIRE(!*offset && !size, PTR_RANGE_OVER);
  return true;
}

INLINE int access_size(int type) {
  return 1 << (type - TYPE_SINT8) / 2;
}

INLINE bool object_read(Machine *m, const Object *object, int64_t offset, int type,
                        IntegerState *dest) {
  REQUIRE(!(offset & (access_size(type) - 1)), BAD_ACCESS);
  const void *at = object->bytes + offset;
  switch (type) {
  case TYPE_SINT8: *dest = word_integer(*(const int8_t *)at); break;
  case TYPE_UINT8: *dest = word_integer(*(const uint8_t *)at); break;
  case TYPE_SINT16: *dest = word_integer(*(const int16_t *)at); break;
  case TYPE_UINT16: *dest = word_integer(*(const uint16_t *)at); break;
  default: *dest = (IntegerState){*(const int32_t *)at, 32 | object->tags[offset >> 2]};
  }
  return true;
}

// A tag that stays 0 is not written, so that the host need not give it memory.
INLINE bool object_write(Machine *m, Object *object, int64_t offset, int size, IntegerState word) {
  REQUIRE(!(offset & (size - 1)) && !object->read_only, BAD_ACCESS);
  void *at = object->bytes + offset;
  int32_t *tag = &object->tags[offset >> 2],
          new_tag = size == 4 && word.bit >= WORD_POINTER ? word.bit : 0;
  if (size == 4)
    *(int32_t *)at = word.value;
  else if (size == 2)
    *(uint16_t *)at = word.value;
  else
    *(uint8_t *)at = word.value;
  if (*tag | new_tag)
    *tag = new_tag;
  return true;
}

INLINE bool word_read(Machine *m, IntegerState pointer, int64_t distance, int type,
                      IntegerState *dest) {
  Object *object;
  int64_t offset;
  return word_reach(m, pointer, distance, access_size(type), &object, &offset) &&
         object_read(m, object, offset, type, dest);
}

INLINE bool word_write(Machine *m, IntegerState pointer, int64_t distance, int size,
                       IntegerState word) {
  Object *object;
  int64_t offset;
  return word_reach(m, pointer, distance, size, &object, &offset) &&
         object_write(m, object, offset, size, word);
}

INLINE bool word_load(Machine *m, const Step *step, IntegerState pointer, int64_t distance) {
  return word_read(m, pointer, distance, step->type, &m->integers[step->dest]);
}

INLINE bool word_load_indexed(Machine *m, const Step *step) {
  REQUIRE(m->integers[step->b].bit >= 32, BAD_BITS);
  return word_load(m, step, m->integers[step->a], scaled_index(m, step));
}

INLINE bool word_store(Machine *m, const Step *step) {
  return word_write(m, m->integers[step->a], step->value, access_size(step->type),
                    m->integers[step->b]);
}

// Checks that a WGET or WPUT stays in the innermost context's part of the stack.
INLINE bool word_reach_frame(Machine *m, const Step *step, int64_t *offset) {
  WordStack *stack = &m->objects.stack;
  int64_t address = stack->frame + step->value;
  REQUIRE(address + access_size(step->type) <= stack->top, STACK_ALLOC_ERROR);
  if (G_UNLIKELY(address < stack->lowest)) {
    REQUIRE(address >= stack->floor, STACK_ALLOC_ERROR);
    objects_deepen_stack(&m->objects, address);
    stack->lowest = address;
  }
  *offset = address - stack->memory.start;
  return true;
}

INLINE bool word_get(Machine *m, const Step *step) {
  int64_t offset;
  return word_reach_frame(m, step, &offset) &&
         object_read(m, &m->objects.stack.memory, offset, step->type, &m->integers[step->dest]);
}

INLINE bool word_put(Machine *m, const Step *step) {
  int64_t offset;
  return word_reach_frame(m, step, &offset) &&
         object_write(m, &m->objects.stack.memory, offset, access_size(step->type),
                      m->integers[step->b]);
}

// A code pointer is the number of its step, plus 1.
INLINE IntegerState word_code_pointer(const Machine *m, const Step *step) {
  return (IntegerState){(int32_t)(step - m->steps + 1), CODE_TAG};
}

// Where a code pointer leads, or NULL after a trap. Another compartment's code is out of reach.
INLINE const Step *word_code(Machine *m, IntegerState pointer) {
  if (pointer.bit == CODE_TAG &&
      ((uint32_t)pointer.value - m->code.first < m->code.count || !pointer.value))
    return m->steps + pointer.value - 1;
  trap(m, TRAP_TYP_MISMATCH);
  return NULL;
}

INLINE void word_call(Machine *m, const Step *step) {
  m->integers[step->dest] = word_code_pointer(m, step + 1);
  m->objects.stack.frame -= step->value;
}
