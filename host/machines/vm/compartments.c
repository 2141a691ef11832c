#include "machines/vm/compartments.h"

#include "machines/vm/array.h"
#include "machines/vm/globals.h"
#include "program/compartment.h"
#include "program/device.h"

static Array *load_data(Machine *m, int at) {
  const Instruction *data = program_at(m->program, at);
  Array *array = array_new(m, OWNER_DATA, data->type, data->items->len);
  if (!array)
    g_error("out of memory"); // as for every other allocation that the program's size decides
  for (unsigned i = 0; i < data->items->len; i++)
    array_set(array, i, g_array_index(data->items, int32_t, i));
  memset(array->defined, true, data->items->len);
  array->compartment = compartment_of(m->program, at);
  if (device_at(m->program, at)) {
    array->device_at = at;
    array->device_words = (int)array->count;
    array->count = 0;
  }
  return array;
}

static void load_arrays(Machine *m, int compartment) {
  g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL);
  for (int label = 0; label < m->program->label_count; label++) {
    int at = m->program->data_at[label];
    if (at < 0 || compartment_of(m->program, at) != compartment ||
        (m->data[label] && device_at(m->program, at)))
      continue;
    Array *array = g_hash_table_lookup(loaded, program_at(m->program, at));
    m->data[label] = array ? array : load_data(m, at);
    g_hash_table_insert(loaded, program_at(m->program, at), m->data[label]);
  }
}

static int64_t limit_of(const Program *program, int compartment, Grant kind) {
  int value = compartment_grant(program, compartment, kind);
  return value == NOT_STATED ? NO_LIMIT : value;
}

void compartments_start(Machine *m, const int *step_from) {
  const Program *program = m->program;
  for (int n = 0; n < program->compartment_count; n++) {
    int first = step_from[program->compartment_at[n]], end = step_from[compartment_end(program, n)];
    m->compartments[n] = (Compartment){
        .code = {first + 1, end + 1 - first},
        .most = {limit_of(program, n, GRANT_HEAP), limit_of(program, n, GRANT_OBJECTS)},
        .most_stack = limit_of(program, n, GRANT_STACK),
        .most_cycles = limit_of(program, n, GRANT_CYCLES),
        .highest_priority = n ? compartment_grant(program, n, GRANT_THREADS) : HIGHEST_PRIORITY,
        .is_guest = compartment_grant(program, n, GRANT_GUEST) > 0};
    load_arrays(m, n);
  }
  m->interrupts.compartment = handlers_compartment(program);
  enter_compartment(m, MAIN_COMPARTMENT);
}

bool compartments_allow_call(Machine *m, CallNumber number) {
  int own = m->objects.compartment;
  REQUIRE(own == MAIN_COMPARTMENT || compartment_is_granted(m->program, own, GRANT_CALL, number),
          NOT_GRANTED);
  return true;
}

bool compartments_allow_managing(Machine *m, uint32_t other) {
  int own = m->objects.compartment;
  REQUIRE(other < (uint32_t)m->program->compartment_count &&
              (own == MAIN_COMPARTMENT || own == (int)other ||
               compartment_is_granted(m->program, own, GRANT_RESTART, (int)other)),
          NOT_GRANTED);
  return true;
}

bool compartments_afford(Machine *m, int compartment, Charge more) {
  Charge used = m->objects.charged[compartment], most = m->compartments[compartment].most;
  REQUIRE(used.bytes + more.bytes <= most.bytes, HEAP_QUOTA);
  REQUIRE(used.objects + more.objects <= most.objects, OBJECT_QUOTA);
  return true;
}

static void free_arrays(Machine *m, int compartment) {
  for (guint i = 0; i < m->memory.records->len; i++) {
    Array *array = m->memory.records->pdata[i];
    if (array->serial && array->compartment == compartment && !array->device_at)
      array_free(m, array);
  }
}

bool compartments_restart(Machine *m) {
  int other = m->integers[R30].value;
  if (!compartments_allow_managing(m, other))
    return false;
  REQUIRE(other != MAIN_COMPARTMENT && other != m->objects.compartment &&
              other != m->interrupts.compartment,
          NOT_GRANTED);
  free_arrays(m, other);
  load_arrays(m, other);
  globals_restart(&m->objects, other);
  m->compartments[other].restarts++;
  m->integers[R30] = word_integer(0);
  reschedule(m);
  return true;
}

bool compartments_usage(Machine *m) {
  int asked = m->integers[R30].value == -1 ? m->objects.compartment : m->integers[R30].value;
  bool is_counted = m->program->compartment_count > 1;
  if (is_counted && !compartments_allow_managing(m, asked))
    return false;
  Charge used = is_counted ? m->objects.charged[asked] : (Charge){0};
  m->integers[R30] = word_integer(used.bytes);
  m->integers[R31] = word_integer(used.objects);
  return true;
}
