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
  STACK_BYTES = DATA_BYTES,
  DEAD_GENERATION = LAST_GENERATION, // no object has it
};

typedef enum {
  OBJECT_FREE,
  OBJECT_STATIC,
  OBJECT_ENTRY,
  OBJECT_FILE,
  OBJECT_HEAP,
  OBJECT_THREAD,
  OBJECT_LOCAL,
  OBJECT_LOAN, // a local whose bytes are part of its lender's
} ObjectKind;

typedef struct Object Object;
struct Object {
  uint8_t *bytes;
  bool *is_pointer; // for each word
  uint32_t size;
  uint32_t name; // the generation and slot, as a pointer holds them
  ObjectKind kind;
  bool read_only, is_device;
  int at; // the index of its WOBJECT or WENTRY, if it has one
  int compartment, loan_count;
  uint64_t serial;
  Object *older_local, *lender;
};

// A pointer that the vm keeps where no sweep looks.
typedef struct {
  IntegerState pointer;
  uint64_t serial;
} Reference;

// Against a compartment's quota.
typedef struct {
  int64_t bytes, objects;
} Charge;

typedef struct {
  int count, floor; // those below the floor are outer contexts'
  Object *newest;
} Locals;

// Offsets. The innermost context may use from the floor to the top, and below `lowest` all is zero.
typedef struct {
  int64_t floor, lowest, top;
} StackBounds;

// What an activity that is not running has of the objects.
typedef struct {
  IntegerState *registers, frame;
  Object stack_object;
  StackBounds stack;
  Locals locals;
  uint32_t has_own, *own; // a pointer for each of Objects.own_labels
} ParkedObjects;

typedef struct {
  Object slots[OBJECT_SLOTS];
  uint32_t *of_label; // a pointer to the label's object or code
  IntegerState frame; // the frame base
  StackBounds stack;
  Locals locals;
  uint32_t has_own; // a bit for each compartment whose own objects the activity has
  int compartment;  // that is running
  Charge charged[MOST_COMPARTMENTS];
  uint32_t bytes_used;
  int slots_used, next_slot;
  uint64_t last_serial;
  const Program *program;
  IntegerState *registers; // making an object may rewrite the dead pointers in them
  GArray *own_labels;
  GPtrArray *parked; // ParkedObjects
} Objects;

#define EXCHANGE(a, b)                                                                             \
  do {                                                                                             \
    char held[sizeof(__typeof__(a))];                                                              \
    memcpy(held, (void *)&(a), sizeof held);                                                       \
    memcpy((void *)&(a), (void *)&(b), sizeof held);                                               \
    memcpy((void *)&(b), held, sizeof held);                                                       \
  } while (0)

void objects_start(Objects *objects, const Program *program, IntegerState *registers);
void objects_clear(Objects *objects);

// A new activity has an empty stack, and no own objects.
void objects_park(Objects *objects, ParkedObjects *parked, IntegerState *registers,
                  uint32_t stack_bytes);
void objects_unpark(Objects *objects, ParkedObjects *parked);
void objects_exchange(Objects *objects, ParkedObjects *parked);

// Frees all but so many of the innermost context's locals.
void objects_release_locals(Objects *objects, int keep);
void objects_wipe_stack(Objects *objects, int64_t below);

Reference object_refer(Objects *objects, IntegerState pointer);
IntegerState object_referred(Objects *objects, Reference reference);

Charge object_charge(ObjectKind kind, int64_t size);

// `start` is a multiple of 4. NULL if there is no room.
Object *object_lend(Objects *objects, Object *lender, uint32_t start, uint32_t end, bool read_only);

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

static inline bool objects_is_dead(Objects *objects, IntegerState word) {
  return word.bit & WORD_POINTER && !object_is_alive(object_of(objects, word.value), word.value);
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

// From the start of its object.
static inline int64_t offset_of(IntegerState pointer) {
  return (pointer.value & ADDRESS_MASK) - OBJECT_START;
}

static inline void objects_charge(Objects *objects, int compartment, Charge charge, int sign) {
  objects->charged[compartment].bytes += sign * charge.bytes;
  objects->charged[compartment].objects += sign * charge.objects;
}

static inline IntegerState stack_top(const Objects *objects) {
  return word_advance(object_start(&objects->slots[STACK_SLOT]), STACK_BYTES);
}

static inline void objects_shift_frame(Objects *objects, int32_t distance) {
  objects->frame = word_advance(objects->frame, distance);
}
