#include "machines/vm/objects.h"

#include "program/device.h"
#include "program/heap.h"
#include "program/word.h"
#include <string.h>

// The vm has as much room for objects as the core. Its stack comes on top of that.
enum { MEMORY_BYTES = DATA_BYTES, STACK_BYTES = DATA_BYTES };

static uint32_t rounded(uint32_t size) {
  return (size + 3) & ~3U;
}

static void fill_slot(Object *object, ObjectKind kind, uint32_t size) {
  object->kind = kind;
  object->size = size;
  object->read_only = false;
  object->bytes = g_malloc0(rounded(size) + rounded(size) / 4 + 1);
  object->is_pointer = (bool *)object->bytes + rounded(size);
}

static void bury(Objects *objects, int32_t *pointer) {
  if ((uint32_t)*pointer > ADDRESS_MASK && !object_is_alive(object_of(objects, *pointer), *pointer))
    *pointer = (int32_t)(*pointer | (uint32_t)DEAD_GENERATION * OBJECT_SLOTS << ADDRESS_BITS);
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
    sweep_object(objects, &parked->stack);
  }
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    sweep_object(objects, &objects->slots[slot]);
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    if (objects->slots[slot].kind == OBJECT_FREE)
      objects->slots[slot].name = slot;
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

static bool has_room(const Objects *objects, ObjectKind kind, int64_t bytes) {
  return objects->bytes_used + bytes + (kind == OBJECT_HEAP ? KEPT_BYTES : 0) <= MEMORY_BYTES;
}

Object *object_new(Objects *objects, ObjectKind kind, uint32_t size) {
  if (!has_room(objects, kind, size) ||
      objects->slots_used + (kind == OBJECT_HEAP ? KEPT_DESCRIPTORS : 0) >= OBJECT_SLOTS)
    return NULL;
  Object *object;
  while (!(object = find_slot(objects)))
    sweep(objects);
  fill_slot(object, kind, size);
  objects->bytes_used += rounded(size);
  objects->slots_used++;
  if (kind == OBJECT_LOCAL) {
    object->older_local = objects->locals.newest;
    objects->locals = (Locals){objects->locals.count + 1, (int)(object - objects->slots)};
  }
  return object;
}

Object *object_resize(Objects *objects, Object *object, uint32_t size) {
  if (size > object->size && !has_room(objects, OBJECT_HEAP, (int64_t)size - rounded(object->size)))
    return NULL;
  Object old = *object;
  fill_slot(object, OBJECT_HEAP, size);
  memcpy(object->bytes, old.bytes, MIN(size, old.size));
  memcpy(object->is_pointer, old.is_pointer, MIN(size, old.size) / 4);
  g_free(old.bytes);
  objects->bytes_used += rounded(size) - rounded(old.size);
  object->name += OBJECT_SLOTS;
  if (object->name / OBJECT_SLOTS == DEAD_GENERATION) {
    sweep(objects);
    object->name %= OBJECT_SLOTS;
  }
  return object;
}

void object_free(Objects *objects, Object *object) {
  objects->bytes_used -= rounded(object->size);
  objects->slots_used--;
  g_free(object->bytes);
  *object = (Object){.name = object->name + OBJECT_SLOTS};
}

void objects_release(Objects *objects, int keep) {
  while (objects->locals.count > keep) {
    Object *newest = &objects->slots[objects->locals.newest];
    objects->locals = (Locals){objects->locals.count - 1, newest->older_local};
    object_free(objects, newest);
  }
}

static void initialise(Objects *objects, Object *object, int at) {
  const Program *program = objects->program;
  object->read_only = program_at(program, at)->mode == OBJECT_READ_ONLY;
  if (device_at(program, at)) {
    object->device_at = at;
    object->size = 0;
  }
  while (is_initialiser_at(program, ++at)) {
    const Instruction *in = program_at(program, at);
    IntegerState word = word_integer(in->constant);
    if (in->op == OP_WLINK)
      word = word_pointer(objects->of_label[in->label]);
    if (in->op == OP_WLINK && in->constant)
      word = word_advance(word, in->constant);
    memcpy(object->bytes + in->mode, &word.value, sizeof word.value);
    object->is_pointer[in->mode / 4] = word.bit & WORD_POINTER;
  }
}

// Makes the object of each of these labels, once for all that name the same.
static bool make_named(Objects *objects, const GArray *labels) {
  const Program *program = objects->program;
  g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < labels->len; i++) {
    int label = g_array_index(labels, int, i);
    Instruction *in = program_at(program, program->object_at[label]);
    Object *object = g_hash_table_lookup(made, in);
    if (!object && !(object = object_new(objects, OBJECT_STATIC, in->constant)))
      return false;
    g_hash_table_insert(made, in, object);
    objects->of_label[label] = object_start(object).value;
  }
  for (guint i = 0; i < labels->len; i++) {
    int label = g_array_index(labels, int, i);
    initialise(objects, object_of(objects, objects->of_label[label]), program->object_at[label]);
  }
  return true;
}

bool objects_load(Objects *objects, const Program *program, const int *step_from,
                  IntegerState *registers) {
  objects->program = program;
  objects->registers = registers;
  objects->of_label = g_new0(uint32_t, program->label_count);
  objects->own_labels = g_array_new(false, false, sizeof(int));
  objects->parked = g_ptr_array_new();
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    objects->slots[slot].name = slot;
  fill_slot(&objects->slots[CODE_SLOT], OBJECT_STATIC, 0);
  fill_slot(&objects->slots[STACK_SLOT], OBJECT_STATIC, STACK_BYTES);
  objects->slots_used = 2;
  objects->frame = stack_top(objects);
  g_autoptr(GArray) labels = g_array_new(false, false, sizeof(int));
  for (int label = 0; label < program->label_count; label++) {
    int at = program->object_at[label];
    if (at >= 0)
      g_array_append_val(labels, label);
    else if (program->label_at[label] >= 0) // see word_code_pointer()
      objects->of_label[label] = MIN(step_from[program->label_at[label]] + 1, ADDRESS_MASK);
    if (at >= 0 && program_at(program, at)->mode == OBJECT_OWN)
      g_array_append_val(objects->own_labels, label);
  }
  return make_named(objects, labels);
}

void objects_clear(Objects *objects) {
  for (int slot = 0; slot < OBJECT_SLOTS; slot++)
    g_free(objects->slots[slot].bytes);
  g_free(objects->of_label);
  g_array_unref(objects->own_labels);
  g_ptr_array_unref(objects->parked);
}

bool objects_park_new(Objects *objects, ParkedObjects *parked, IntegerState *registers) {
  *parked = (ParkedObjects){registers, .stack = {.name = STACK_SLOT},
                            .own = g_new0(uint32_t, objects->own_labels->len)};
  fill_slot(&parked->stack, OBJECT_STATIC, STACK_BYTES);
  g_ptr_array_add(objects->parked, parked);
  objects_exchange(objects, parked);
  objects->frame = stack_top(objects);
  bool fits = make_named(objects, objects->own_labels);
  objects_exchange(objects, parked);
  return fits;
}

void objects_unpark(Objects *objects, ParkedObjects *parked) {
  objects_exchange(objects, parked);
  objects_release(objects, 0);
  objects_exchange(objects, parked);
  for (guint i = 0; i < objects->own_labels->len; i++)
    if (parked->own[i] && object_is_alive(object_of(objects, parked->own[i]), parked->own[i]))
      object_free(objects, object_of(objects, parked->own[i]));
  g_ptr_array_remove_fast(objects->parked, parked);
  g_free(parked->stack.bytes);
  g_free(parked->own);
}

void objects_exchange(Objects *objects, ParkedObjects *parked) {
  EXCHANGE(objects->frame, parked->frame);
  EXCHANGE(objects->slots[STACK_SLOT], parked->stack);
  EXCHANGE(objects->locals, parked->locals);
  for (guint i = 0; i < objects->own_labels->len; i++)
    EXCHANGE(objects->of_label[g_array_index(objects->own_labels, int, i)], parked->own[i]);
}

Likeness object_likeness(Objects *objects, IntegerState word) {
  const Object *object = object_of(objects, word.value);
  if (word.bit & WORD_POINTER || object - objects->slots <= STACK_SLOT ||
      !object_is_alive(object, word.value))
    return (Likeness){0};
  Likeness likeness = {{POINTER_DATA, 0, (word.value & ADDRESS_MASK) - OBJECT_START, object->size},
                       -1};
  for (int label = 0; label < objects->program->label_count && object->kind == OBJECT_STATIC;
       label++)
    if (objects->of_label[label] == (uint32_t)object_start(object).value)
      likeness.label = label;
  return likeness;
}
