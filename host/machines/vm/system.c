#include "machines/vm/system.h"

#include "machines/vm/access.h"
#include "machines/vm/compartments.h"
#include "machines/vm/contexts.h"
#include "machines/vm/flash.h"
#include <inttypes.h>
#include <string.h>

static bool check_readable(Machine *m, int number, int type, int64_t count) {
  const Pointer *pointer = &m->pointers[number];
  if (check_access(m, pointer, type, count) &&
      (!memchr(pointer->array->defined + pointer->index, false, count) || trap(m, TRAP_BAD_BITS)))
    return true;
  outcome_trap(m->outcome, m->outcome->trap,
               "%s: P%02X must lead to %" PRId64 " defined %s elements",
               call_kind(m->integers[R30])->name, number, count, type_name(type));
  return false;
}

// Text is UINT8, or the low bytes of SINT32.
static bool fetch_text(Machine *m, uint8_t *text, size_t length) {
  const Pointer *pointer = &m->pointers[P31];
  if (!check_readable(m, P31, pointer->type == TYPE_SINT32 ? TYPE_SINT32 : TYPE_UINT8, length))
    return false;
  for (size_t i = 0; i < length; i++)
    text[i] = array_get(pointer->array, pointer->index + i);
  return true;
}

// A file may come from any type. Each element gives 1, 2 or 4 bytes, the lowest first.
static bool fetch_file(Machine *m, uint8_t *bytes, size_t length) {
  const Pointer *pointer = &m->pointers[P31];
  int type = type_is_integer(pointer->type) ? pointer->type : TYPE_UINT8,
      size = element_size(type_bits(type));
  if (!check_readable(m, P31, type, (length + size - 1) / size))
    return false;
  for (size_t i = 0; i < length; i++)
    bytes[i] = array_get(pointer->array, pointer->index + i / size) >> (i % size * 8);
  return true;
}

static bool take_file(Machine *m, GBytes *file) {
  size_t size;
  const void *contents = g_bytes_get_data(file, &size);
  if (!compartments_afford(m, m->objects.compartment,
                           array_charge(OWNER_FILE, TYPE_UINT8, (int64_t)size)))
    return false;
  Array *array = array_new(m, OWNER_FILE, TYPE_UINT8, size);
  if (!array)
    return outcome_trap(m->outcome, TRAP_MALLOC_ERROR,
                        "fileRead: no room in the vm's heap of %d MiB", VM_HEAP_LIMIT >> 20);
  if (size)
    memcpy(array->elements, contents, size);
  memset(array->defined, true, size);
  m->pointers[P31] = array_start(array);
  return true;
}

bool system_serve(Machine *m, const Call *call, Reply *reply) {
  if (!services_try(m->services, call, &m->thread->call, reply, m->outcome))
    return false;
  m->thread->busy_until = m->now + reply->microseconds * NOMINAL_KHZ / 1000;
  if (reply->microseconds || reply->is_unfinished)
    reschedule(m);
  m->step -= reply->is_unfinished;
  return true;
}

static bool go_back(Machine *m, const char *name) {
  m->step = m->pointers[P30].step;
  return m->pointers[P30].type == TYPE_CODE ||
         outcome_trap(m->outcome, TRAP_TYP_MISMATCH, "%s: P30 must be the label to return to",
                      name);
}

bool system_allow(Machine *m) {
  REQUIRE(!m->interrupts.is_in_handler, NOT_IN_HANDLER);
  return compartments_allow_call(m, (uint16_t)m->integers[R30].value);
}

// To exit, or to sleep for ever, is how a guest returns.
static bool ends_guest(Machine *m, int32_t *status) {
  const CallKind *kind = call_kind(m->integers[R30]);
  bool exits = kind && kind->number == CALL_EXIT;
  *status = exits ? m->integers[R31].value : 0;
  return m->compartments[m->objects.compartment].is_guest && !m->interrupts.is_in_handler &&
         (exits || (kind && kind->number == CALL_SLEEP && m->integers[R32].value == -1));
}

bool system_call(Machine *m) {
  int32_t status;
  if (ends_guest(m, &status)) {
    m->integers[R30] = word_integer(status);
    return contexts_return(m);
  }
  if (!system_allow(m))
    return false;
  if (flash_is_called(m))
    return flash_serve_arrays(m) && go_back(m, "storage");
  Call call = {0};
  memcpy(call.integers, &m->integers[R30], sizeof call.integers);
  for (int i = 0; m->program->has_wide && i < CALL_REGISTERS; i++)
    call.integers[i].bit = MAX(call.integers[i].bit, 0); // a wide register is no argument
  if (call_room(&call))
    return outcome_trap(m->outcome, TRAP_TYP_MISMATCH, "read: only word instructions can call it");
  call.fetched = call_arrays(&call);
  g_autofree uint8_t *bytes = call.fetched.bytes ? g_malloc(call.fetched.bytes) : NULL;
  bool is_file = (uint16_t)m->integers[R30].value == CALL_FILE_WRITE;
  if (bytes && !(is_file ? fetch_file : fetch_text)(m, bytes, call.fetched.bytes))
    return false;
  call.bytes = bytes;
  call.numbers = NULL;
  if (call.fetched.numbers) {
    if (!check_readable(m, P32, TYPE_SINT32, call.fetched.numbers))
      return false;
    call.numbers = (const int32_t *)m->pointers[P32].array->elements + m->pointers[P32].index;
  }

  Reply reply;
  if (!system_serve(m, &call, &reply))
    return false;
  if (reply.is_unfinished)
    return true;
  g_autoptr(GBytes) file = reply.file;
  if (file && !take_file(m, file))
    return false;
  for (int i = 0; i < reply.result_count; i++)
    m->integers[R30 + i] = (IntegerState){reply.results[i], 32};
  return go_back(m, call_kind(call.integers[0])->name);
}
