// The byte-addressed objects of the word instructions. C sees 32 bits of a pointer, its address.
// Its hidden tag has the mark, and above that the number of its object.
#pragma once

#include "machines/outcome/outcome.h"
#include "machines/vm/addresses.h"
#include <string.h>

enum {
  WORD_POINTER = 64, // beside 32 in a tag
  NUMBER_SHIFT = 7,
  CODE_TAG = 32 | WORD_POINTER,
  DEAD_TAG = CODE_TAG | 1 << NUMBER_SHIFT, // of a pointer whose number has been taken back
  MOST_OBJECTS = 1 << 20,                  // of the heap, and as many locals
  VM_HEAP_LIMIT = 1 << 30,
  VM_STACK_LIMIT = 64 << 20,
};

typedef enum {
  OBJECT_DEAD,
  OBJECT_STATIC,
  OBJECT_ENTRY,
  OBJECT_FILE,
  OBJECT_HEAP,
  OBJECT_THREAD,
  OBJECT_LOCAL,
  OBJECT_LOAN, // a local whose bytes are part of its lender's
  OBJECT_REVOKED_LOAN,
} ObjectKind;

typedef struct Object Object;
struct Object {
  uint32_t start;
  uint32_t size; // 0 if no access may pass: it is dead, a device or an entry
  uint8_t *bytes;
  int32_t *tags; // for each word: a pointer's, or 0
  bool read_only, is_device;
  ObjectKind kind;
  int32_t tag;       // of its pointers
  uint32_t extent;   // the size that it was made with
  uint32_t capacity; // of `bytes`; 0 if they are not its own
  int at;            // the index of its WOBJECT or WENTRY, if it has one
  int compartment;
  uint64_t serial;
  Object *older_local, *lender, *newest_loan, *older_loan;
  GList link; // in Objects.owned
};

// A word that the vm keeps where no sweep looks. It cannot point to an object that was made later.
typedef struct {
  IntegerState word;
  uint64_t last_serial;
} Reference;

// Against a compartment's quota, or a limit.
typedef struct {
  int64_t bytes, objects;
} Charge;

typedef struct {
  int count, floor; // those below the floor are outer contexts'
  Object *newest;
} Locals;

// C's stack, whose addresses go up to VM_STACK_LIMIT. The innermost context may use from the floor
// to the top. Below `lowest` all is zero, and need not have memory yet.
typedef struct {
  Object memory;
  int64_t frame; // the frame base
  int64_t floor, lowest, top;
} WordStack;

// What an activity that is not running has of the objects.
typedef struct {
  IntegerState *registers;
  WordStack stack;
  Locals locals;
  uint32_t has_own;
  IntegerState *own; // for each of Objects.own_labels
} ParkedObjects;

typedef struct {
  GPtrArray *all;         // Object, by number
  Object **by_number;     // its elements, one load nearer
  GPtrArray *spare;       // those that no pointer names
  IntegerState *of_label; // a pointer to the label's object or code
  WordStack stack;
  Locals locals;
  uint32_t has_own; // a bit for each compartment whose own objects the activity has
  int compartment;  // that is running
  Charge charged[MOST_COMPARTMENTS];
  GQueue owned[MOST_COMPARTMENTS]; // the objects that are alive
  Charge in_heap, in_locals;       // so a full heap leaves room for calls
  int64_t stack_bytes;
  int dead;
  uint64_t last_serial;
  Addresses addresses;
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

// The first gives the stack memory down to that address. The second zeroes what lies below it.
void objects_deepen_stack(Objects *objects, int64_t lowest);
void objects_wipe_stack(Objects *objects, int64_t below);

Reference object_refer(const Objects *objects, IntegerState word);
IntegerState object_referred(const Objects *objects, Reference reference);

Charge object_charge(ObjectKind kind, int64_t size);

// Each of these three gives NULL, with no change, if there is no room. New bytes are zero.
Object *object_new(Objects *objects, ObjectKind kind, uint32_t size, uint32_t alignment);
Object *object_lend(Objects *objects, Object *lender, uint32_t from_word, uint32_t end,
                    bool read_only);
Object *object_resize(Objects *objects, Object *object, uint32_t size); // the old one dies

void object_hand_over(Objects *objects, Object *object, int compartment); // one with no charge
void object_free(Objects *objects, Object *object);
Likeness object_likeness(Objects *objects, IntegerState word);

// For an integer or a pointer to code, it is a dead one.
static inline Object *object_of(const Objects *objects, IntegerState pointer) {
  return objects->by_number[(uint32_t)pointer.bit >> NUMBER_SHIFT];
}

static inline bool object_is_alive(const Object *object) {
  return object->kind != OBJECT_DEAD && object->kind != OBJECT_REVOKED_LOAN;
}

// The words that these bytes touch then hold no pointers.
static inline void object_unmark(Object *object, int64_t offset, int64_t size) {
  for (int64_t word = offset / 4; 4 * word < offset + size; word++)
    object->tags[word] = 0;
}

static inline void objects_charge(Objects *objects, int compartment, Charge charge, int sign) {
  objects->charged[compartment].bytes += sign * charge.bytes;
  objects->charged[compartment].objects += sign * charge.objects;
}

static inline IntegerState word_integer(uint32_t value) {
  return (IntegerState){(int32_t)value, 32};
}

static inline IntegerState without_mark(IntegerState word) {
  return word.bit >= WORD_POINTER ? word_integer(word.value) : word;
}

static inline bool points_to_data(IntegerState word) {
  return word.bit > CODE_TAG;
}

static inline bool objects_is_dead(const Objects *objects, IntegerState word) {
  return points_to_data(word) && !object_is_alive(object_of(objects, word));
}

static inline IntegerState object_start(const Object *object) {
  return (IntegerState){(int32_t)object->start, object->tag};
}

static inline int64_t offset_in(const Object *object, IntegerState pointer) {
  return (int32_t)((uint32_t)pointer.value - object->start);
}

// A pointer to data stays one while it stays in its window, or near its object.
static inline IntegerState word_advance(const Objects *objects, IntegerState from,
                                        int64_t distance) {
  IntegerState to = {(int32_t)(from.value + distance), points_to_data(from) ? from.bit : 32};
  if (G_LIKELY(to.bit == 32 ||
               (uint64_t)((from.value & (WINDOW_BYTES - 1)) + distance) < WINDOW_BYTES))
    return to;
  const Object *object = object_of(objects, from);
  int64_t offset = offset_in(object, from) + distance;
  bool is_near = offset >= -WINDOW_MARGIN && offset < (int64_t)object->extent + WINDOW_MARGIN;
  return is_near ? to : word_integer(to.value);
}
