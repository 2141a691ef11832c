#include "machines/vm/bus.h"

#include "machines/vm/devices.h"
#include "machines/vm/integer.h"
#include "machines/vm/word.h"
#include "program/device.h"

typedef struct {
  int at; // the device's DATA or WOBJECT, or 0
  int64_t offset;
  int size;
  bool undefines; // which no device can hold
} Access;

static bool reach(Machine *m, Access access, bool stores) {
  const Device *device = access.at ? devices_find(m, access.at) : NULL;
  if (!device || is_storage(device) || m->outcome->trap != TRAP_PTR_RANGE_OVER ||
      access.offset < 0 || access.offset + access.size > device_bytes(m->program, access.at))
    return false;
  REQUIRE(access.offset % access.size == 0 && !(stores && (device->read_only || access.undefines)),
          BAD_ACCESS);
  trap_withdraw(m);
  m->next_poll = 0; // it may have let an interrupt in
  return true;
}

static bool load_from(Machine *m, Access access, int32_t *value) {
  return reach(m, access, false) && devices_load(m, access.at, access.offset, access.size, value);
}

static bool store_to(Machine *m, Access access, int32_t value) {
  return reach(m, access, true) && devices_store(m, access.at, access.offset, access.size, value);
}

static Access element_of(const Machine *m, const Step *step) {
  const Pointer *pointer = &m->pointers[step->pointer];
  return (Access){pointer->array ? pointer->array->device_at : 0,
                  4 * CLAMP(pointer->index, -1, INT32_MAX), 4, step->prefixes & PREFIX_2};
}

static Access word_at(Machine *m, IntegerState pointer, int64_t distance, int size) {
  const Object *object = object_of(&m->objects, pointer);
  return (Access){object->is_device ? object->at : 0, offset_in(object, pointer) + distance,
                  .size = size};
}

bool bus_read(Machine *m, IntegerState pointer, int64_t distance, int type, IntegerState *dest) {
  int32_t value;
  if (!load_from(m, word_at(m, pointer, distance, access_size(type)), &value))
    return false;
  int spare = 32 - 8 * access_size(type);
  uint32_t raised = (uint32_t)value << spare;
  *dest =
      word_integer(type_is_signed(type) ? (uint32_t)((int32_t)raised >> spare) : raised >> spare);
  return true;
}

bool bus_write(Machine *m, IntegerState pointer, int64_t distance, int size, IntegerState word) {
  return store_to(m, word_at(m, pointer, distance, size), word.value);
}

bool bus_load_element(Machine *m, const Step *step) {
  int32_t value;
  return load_from(m, element_of(m, step), &value) && set_result(m, step, value, step->bit);
}

bool bus_store_element(Machine *m, const Step *step, int32_t value) {
  return store_to(m, element_of(m, step), value);
}

bool bus_access(Machine *m, const Step *step) {
  switch (step->source->op) {
  case OP_LMEM: return bus_load_element(m, step);
  case OP_SMEM: return bus_store_element(m, step, m->integers[step->a].value);
  case OP_WSTORE:
    return bus_write(m, m->integers[step->a], step->value, access_size(step->type),
                     m->integers[step->b]);
  default:
    return bus_read(m, m->integers[step->a],
                    step->kind == STEP_WLOADX ? scaled_index(m, step) : step->value, step->type,
                    &m->integers[step->dest]);
  }
}
