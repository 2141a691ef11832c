#include "machines/vm/objects.h"

#include "program/heap.h"

// The vm has as much room for objects as the core. Its stack comes on top of that.
enum { MEMORY_BYTES = DATA_BYTES };

// In the name of a loan whose lender has died. No pointer matches it then.
enum { REVOKED = 1 << 30 };

static uint32_t rounded(uint32_t size) {
  return (size + 3) & ~3U;
}

static void give_bytes(Object *object, uint32_t size) {
  object->size = size;
  object->bytes = g_malloc0(rounded(size) + rounded(size) / 4 + 1);
  object->is_pointer = (bool *)object->bytes + rounded(size);
}

static Object new_stack(void) {
  Object stack = {.name = STACK_SLOT, .kind = OBJECT_STATIC};
  give_bytes(&stack, STACK_BYTES);
  return stack;
}

void objects_start(Objects *objects, const Program *program, IntegerState *registers) {
  objects->program = program;
  objects->registers = registers;
  objects->of_label = g_new0(uint32_t, program->label_count);
  objects->own_labels = g_array_new(false, false, sizeof(int));
  objects->parked = g_ptr_array_new();
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    objects->slots[slot].name = slot;
  objects->slots[CODE_SLOT].kind = OBJECT_STATIC;
  objects->slots[STACK_SLOT] = new_stack();
  objects->slots_used = 2;
  objects->stack = (StackBounds){0, STACK_BYTES, STACK_BYTES};
  objects->frame = stack_top(objects);
}

void objects_clear(Objects *objects) {
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    if (objects->slots[slot].kind != OBJECT_LOAN)
      g_free(objects->slots[slot].bytes);
  g_free(objects->of_label);
  g_array_unref(objects->own_labels);
  g_ptr_array_unref(objects->parked);
}

static int32_t buried(int32_t pointer) {
  return (int32_t)(pointer | (uint32_t)DEAD_GENERATION * OBJECT_SLOTS << ADDRESS_BITS);
}

static void bury(Objects *objects, int32_t *pointer) {
  if ((uint32_t)*pointer > ADDRESS_MASK && !object_is_alive(object_of(objects, *pointer), *pointer))
    *pointer = buried(*pointer);
}

static void sweep_registers(Objects *objects, IntegerState *registers) {
  for (int i = 0; i < REGISTER_COUNT; i++)
    if (registers[i].bit & WORD_POINTER)
      bury(objects, &registers[i].value);
}

static void sweep_object(Objects *objects, const Object *object) {
  for (uint32_t word = 0; word < object->size / 4; word++)
    if (object->is_pointer[word])
      bury(objects, (int32_t *)object->bytes + word);
}

// Gives every dead pointer the generation that no object has, so that the others can come again.
static void sweep(Objects *objects) {
  sweep_registers(objects, objects->registers);
  for (guint i = 0; i < objects->parked->len; i++) {
    const ParkedObjects *parked = objects->parked->pdata[i];
    sweep_registers(objects, parked->registers);
    sweep_object(objects, &parked->stack_object);
  }
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    sweep_object(objects, &objects->slots[slot]);
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    if (objects->slots[slot].kind == OBJECT_FREE)
      objects->slots[slot].name = slot;
}

Reference object_refer(Objects *objects, IntegerState pointer) {
  if (pointer.bit & WORD_POINTER)
    bury(objects, &pointer.value);
  return (Reference){pointer, object_of(objects, pointer.value)->serial};
}

IntegerState object_referred(Objects *objects, Reference reference) {
  IntegerState pointer = reference.pointer;
  if (pointer.bit & WORD_POINTER && object_of(objects, pointer.value)->serial != reference.serial)
    pointer.value = buried(pointer.value);
  return pointer;
}

static Object *find_slot(Objects *objects) {
  for (int tries = 0; tries < OBJECT_SLOTS; tries++) {
    Object *object = &objects->slots[objects->next_slot];
    objects->next_slot = (objects->next_slot + 1) % OBJECT_SLOTS;
    if (object->kind == OBJECT_FREE && object->name / OBJECT_SLOTS != DEAD_GENERATION)
      return object;
  }
  return NULL;
}

static bool leaves_reserve(ObjectKind kind) {
  return kind == OBJECT_HEAP || kind == OBJECT_THREAD;
}

static bool has_room(const Objects *objects, ObjectKind kind, int64_t bytes) {
  return objects->bytes_used + bytes + (leaves_reserve(kind) ? KEPT_BYTES : 0) <= MEMORY_BYTES;
}

Charge object_charge(ObjectKind kind, int64_t size) {
  switch (kind) {
  case OBJECT_HEAP:
  case OBJECT_FILE:
  case OBJECT_THREAD: return (Charge){(size + 11) & ~7, 1};
  case OBJECT_LOCAL: return (Charge){(size + 15) & ~7, 1};
  case OBJECT_LOAN: return (Charge){24, 1};
  default: return (Charge){0};
  }
}

// The sign is 1 for a new object, and -1 for one that goes.
static void count(Objects *objects, const Object *object, int sign) {
  objects_charge(objects, object->compartment, object_charge(object->kind, object->size), sign);
  objects->bytes_used += sign * (object->kind == OBJECT_LOAN ? 0 : rounded(object->size));
  objects->slots_used += sign;
}

Object *object_new(Objects *objects, ObjectKind kind, uint32_t size) {
  if (!has_room(objects, kind, size) ||
      objects->slots_used + (leaves_reserve(kind) ? KEPT_DESCRIPTORS : 0) >= OBJECT_SLOTS)
    return NULL;
  Object *object;
  while (!(object = find_slot(objects)))
    sweep(objects);
  object->kind = kind;
  object->serial = ++objects->last_serial;
  object->compartment = objects->compartment;
  if (kind != OBJECT_LOAN)
    give_bytes(object, size);
  count(objects, object, 1);
  if (kind == OBJECT_LOCAL || kind == OBJECT_LOAN) {
    object->older_local = objects->locals.newest;
    objects->locals.newest = object;
    objects->locals.count++;
  }
  return object;
}

Object *object_lend(Objects *objects, Object *lender, uint32_t start, uint32_t end,
                    bool read_only) {
  Object *loan = object_new(objects, OBJECT_LOAN, 0);
  if (!loan)
    return NULL;
  loan->bytes = lender->bytes + start;
  loan->is_pointer = lender->is_pointer + start / 4;
  loan->size = end - start;
  loan->read_only = read_only || lender->read_only;
  loan->lender = lender;
  lender->loan_count++;
  return loan;
}

static void revoke_loans(Objects *objects, Object *lender) {
  for (Object *loan = objects->slots; lender->loan_count; loan++)
    if (loan->lender == lender) {
      revoke_loans(objects, loan);
      loan->name |= REVOKED;
      loan->size = 0;
      loan->lender = NULL;
      lender->loan_count--;
    }
}

Object *object_resize(Objects *objects, Object *object, uint32_t size) {
  if (size > object->size && !has_room(objects, OBJECT_HEAP, (int64_t)size - rounded(object->size)))
    return NULL;
  revoke_loans(objects, object);
  count(objects, object, -1);
  Object old = *object;
  give_bytes(object, size);
  memcpy(object->bytes, old.bytes, MIN(size, old.size));
  memcpy(object->is_pointer, old.is_pointer, MIN(size, old.size) / 4);
  g_free(old.bytes);
  count(objects, object, 1);
  object->serial = ++objects->last_serial;
  object->name += OBJECT_SLOTS;
  if (object->name / OBJECT_SLOTS == DEAD_GENERATION) {
    sweep(objects);
    object->name %= OBJECT_SLOTS;
  }
  return object;
}

void object_free(Objects *objects, Object *object) {
  revoke_loans(objects, object);
  count(objects, object, -1);
  if (object->lender)
    object->lender->loan_count--;
  if (object->kind != OBJECT_LOAN)
    g_free(object->bytes);
  *object = (Object){.name = (object->name & ~REVOKED) + OBJECT_SLOTS};
}

void objects_release_locals(Objects *objects, int keep) {
  for (Locals *locals = &objects->locals; locals->count - locals->floor > keep; locals->count--) {
    Object *newest = locals->newest;
    locals->newest = newest->older_local;
    object_free(objects, newest);
  }
}

void objects_wipe_stack(Objects *objects, int64_t below) {
  Object *stack = &objects->slots[STACK_SLOT];
  int64_t from = objects->stack.lowest & ~3;
  if (from >= below)
    return;
  memset(stack->bytes + from, 0, below - from);
  memset(stack->is_pointer + from / 4, false, (below - from + 3) / 4);
  objects->stack.lowest = below;
}

void objects_park(Objects *objects, ParkedObjects *parked, IntegerState *registers,
                  uint32_t stack_bytes) {
  *parked = (ParkedObjects){registers, stack_top(objects), new_stack(),
                            .stack = {STACK_BYTES - stack_bytes, STACK_BYTES, STACK_BYTES},
                            .own = g_new0(uint32_t, objects->own_labels->len)};
  g_ptr_array_add(objects->parked, parked);
}

void objects_unpark(Objects *objects, ParkedObjects *parked) {
  g_ptr_array_remove_fast(objects->parked, parked);
  g_free(parked->stack_object.bytes);
  g_free(parked->own);
}

void objects_exchange(Objects *objects, ParkedObjects *parked) {
  EXCHANGE(objects->frame, parked->frame);
  EXCHANGE(objects->slots[STACK_SLOT], parked->stack_object);
  EXCHANGE(objects->stack, parked->stack);
  EXCHANGE(objects->locals, parked->locals);
  EXCHANGE(objects->has_own, parked->has_own);
  for (guint i = 0; i < objects->own_labels->len; i++)
    EXCHANGE(objects->of_label[g_array_index(objects->own_labels, int, i)], parked->own[i]);
}

Likeness object_likeness(Objects *objects, IntegerState word) {
  const Object *object = object_of(objects, word.value);
  if (word.bit & WORD_POINTER || object - objects->slots <= STACK_SLOT ||
      !object_is_alive(object, word.value))
    return (Likeness){0};
  Likeness likeness = {{POINTER_DATA, 0, offset_of(word), object->size}, -1};
  for (int label = 0; label < objects->program->label_count && object->kind == OBJECT_STATIC;
       label++)
    if (objects->of_label[label] == (uint32_t)object_start(object).value)
      likeness.label = label;
  return likeness;
}
