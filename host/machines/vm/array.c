#include "machines/vm/array.h"

// Covers an array's record and the allocator's own bytes, so that empty arrays are limited too.
enum { ARRAY_OVERHEAD = 128 };

static size_t cost(int bits, int64_t count) {
  return ARRAY_OVERHEAD + count * (element_size(bits) + sizeof(bool));
}

static size_t *account(Memory *memory, Owner owner) {
  return owner == OWNER_STACK ? &memory->stack_bytes : &memory->heap_bytes;
}

static Array *take_record(Memory *memory) {
  Array *record = memory->free_records;
  if (record)
    memory->free_records = record->next_free;
  else
    g_ptr_array_add(memory->records, record = g_new(Array, 1));
  return record;
}

Charge array_charge(Owner owner, int type, int64_t count) {
  int bits = type == TYPE_VPTR ? 32 : type_bits(type);
  return object_charge(owner == OWNER_DATA ? OBJECT_STATIC : OBJECT_HEAP,
                       count * (bits <= 4    ? 1
                                : bits <= 12 ? 2
                                             : 4));
}

Array *array_new(Machine *m, Owner owner, int type, int64_t count) {
  Memory *memory = &m->memory;
  int bits = type == TYPE_VPTR ? 8 * (int)sizeof(Pointer) : type_bits(type);
  size_t *used = account(memory, owner), size = cost(bits, count);
  if (owner != OWNER_DATA && *used + size > (owner == OWNER_STACK ? VM_STACK_LIMIT : VM_HEAP_LIMIT))
    return NULL;
  uint8_t *block = g_try_malloc0(size - ARRAY_OVERHEAD + 1);
  if (!block)
    return NULL;
  *used += size;
  Array *array = take_record(memory);
  *array = (Array){.serial = ++memory->last_serial,
                   .count = count,
                   .elements = block,
                   .defined = (bool *)(block + count * element_size(bits)),
                   .type = type,
                   .bits = bits,
                   .owner = owner,
                   .compartment = m->objects.compartment};
  objects_charge(&m->objects, array->compartment, array_charge(owner, type, count), 1);
  return array;
}

void array_free(Machine *m, Array *array) {
  Memory *memory = &m->memory;
  objects_charge(&m->objects, array->compartment,
                 array_charge(array->owner, array->type, array->count), -1);
  *account(memory, array->owner) -= cost(array->bits, array->count);
  g_free(array->elements);
  *array = (Array){.next_free = memory->free_records};
  memory->free_records = array;
}

static void free_record(void *record) {
  g_free(((Array *)record)->elements);
  g_free(record);
}

void memory_init(Memory *memory) {
  *memory = (Memory){.records = g_ptr_array_new_with_free_func(free_record)};
}

void memory_clear(Memory *memory) {
  g_ptr_array_unref(memory->records);
  g_free(memory->frames.bytes);
}
