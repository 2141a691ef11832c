// The byte-addressed objects of the word instructions. A pointer has the core's three fields, so
// that C sees 32 bits; but each object has its own host memory, and starts at the same address.
#pragma once

#include "back/native/machine.h"
#include "machines/outcome/outcome.h"
#include <string.h>

enum {
  WORD_POINTER = PUT(OSE_TAG_POINTER, 1), // beside 32 in a register's tag
  ADDRESS_BITS = OSE_ADDRESS_BITS,
  ADDRESS_MASK = (1 << ADDRESS_BITS) - 1,
  OBJECT_START = DATA_BASE,
  OBJECT_SLOTS = DESCRIPTOR_COUNT,
  CODE_SLOT = 0,
  STACK_SLOT = 1,
  DEAD_GENERATION = LAST_GENERATION, // no object has it
};

typedef enum { OBJECT_FREE, OBJECT_STATIC, OBJECT_HEAP, OBJECT_LOCAL } ObjectKind;

typedef struct {
  uint8_t *bytes;
  bool *is_pointer; // for each word
  uint32_t size;
  uint32_t name; // the generation and slot, as a pointer holds them
  ObjectKind kind;
  bool read_only;
  int device_at;   // the index of a device's WOBJECT, or 0
  int older_local; // its slot
} Object;

typedef struct {
  int count, newest; // a slot
} Locals;

// What a context that is not running has of the objects.
typedef struct {
  IntegerState *registers, frame;
  Object stack;
  Locals locals;
  uint32_t *own; // a pointer for each of Objects.own_labels
} ParkedObjects;

typedef struct {
  Object slots[OBJECT_SLOTS];
  uint32_t *of_label; // a pointer to the label's object or code
  IntegerState frame; // the frame base
  uint32_t bytes_used;
  int slots_used, next_slot;
  Locals locals;
  const Program *program;
  IntegerState *registers; // making an object may rewrite the dead pointers in them
  GArray *own_labels;      // of the objects that each context has a copy of
  GPtrArray *parked;       // ParkedObjects
} Objects;

#define EXCHANGE(a, b)                                                                             \
  do {                                                                                             \
    char held[sizeof(__typeof__(a))];                                                              \
    memcpy(held, (void *)&(a), sizeof held);                                                       \
    memcpy((void *)&(a), (void *)&(b), sizeof held);                                               \
    memcpy((void *)&(b), held, sizeof held);                                                       \
  } while (0)

// Makes the stack and the program's objects. Returns false if they do not fit.
bool objects_load(Objects *objects, const Program *program, const int *step_from,
                  IntegerState *registers);
void objects_clear(Objects *objects);

// Gives a new context its stack and its own objects, or returns false. Unpark it in either case.
bool objects_park_new(Objects *objects, ParkedObjects *parked, IntegerState *registers);
void objects_unpark(Objects *objects, ParkedObjects *parked);
void objects_exchange(Objects *objects, ParkedObjects *parked);

// Frees all locals but so many.
void objects_release(Objects *objects, int keep);

// A zeroed object, or NULL if there is no room.
Object *object_new(Objects *objects, ObjectKind kind, uint32_t size);

// Changes the size, and kills the old pointers. NULL, with no change, if there is no room.
Object *object_resize(Objects *objects, Object *object, uint32_t size);
Likeness object_likeness(Objects *objects, IntegerState word);
void object_free(Objects *objects, Object *object);

static inline Object *object_of(Objects *objects, uint32_t pointer) {
  return &objects->slots[(pointer >> ADDRESS_BITS) % OBJECT_SLOTS];
}

static inline bool object_is_alive(const Object *object, uint32_t pointer) {
  return object->name == pointer >> ADDRESS_BITS && object->kind != OBJECT_FREE;
}

static inline IntegerState word_integer(uint32_t value) {
  return (IntegerState){(int32_t)value, 32};
}

static inline IntegerState word_pointer(uint32_t value) {
  return (IntegerState){(int32_t)value, 32 | WORD_POINTER};
}

static inline IntegerState object_start(const Object *object) {
  return word_pointer(object->name << ADDRESS_BITS | OBJECT_START);
}

// A pointer to data stays one while only its address changes.
static inline IntegerState word_advance(IntegerState from, int64_t distance) {
  bool stays = from.bit & WORD_POINTER && (uint32_t)from.value > ADDRESS_MASK &&
               (uint64_t)((from.value & ADDRESS_MASK) + distance) <= ADDRESS_MASK;
  return (IntegerState){(int32_t)(from.value + distance), stays ? 32 | WORD_POINTER : 32};
}

static inline IntegerState stack_top(const Objects *objects) {
  const Object *stack = &objects->slots[STACK_SLOT];
  return word_advance(object_start(stack), stack->size);
}

static inline void objects_shift_frame(Objects *objects, int32_t distance) {
  objects->frame = word_advance(objects->frame, distance);
}
