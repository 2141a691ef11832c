#include "machines/vm/runtime.h"

#include "machines/vm/bus.h"
#include "machines/vm/compartments.h"
#include "machines/vm/contexts.h"
#include "machines/vm/flash.h"
#include "machines/vm/interrupts.h"
#include "machines/vm/system.h"
#include "machines/vm/threads.h"
#include "machines/vm/word.h"
#include "program/heap.h"
#include "program/opcode.h"
#include <math.h>

static bool give(Machine *m, uint64_t result, int words) {
  for (int i = 0; i < words; i++)
    m->integers[R30 + i] = word_integer(result >> 32 * i);
  return true;
}

static bool fetch(Machine *m, int number, size_t size, int alignment, const void **bytes) {
  Object *object;
  int64_t offset;
  if (!size)
    return true;
  if (!word_reach(m, m->integers[number], 0, (int64_t)size, &object, &offset))
    return false;
  REQUIRE(offset % alignment == 0, BAD_ACCESS);
  *bytes = object->bytes + offset;
  return true;
}

static bool afford(Machine *m, ObjectKind kind, uint32_t size) {
  return compartments_afford(m, m->objects.compartment, object_charge(kind, size));
}

static bool take_file(Machine *m, GBytes *file) {
  size_t size = g_bytes_get_size(file);
  if (!afford(m, OBJECT_FILE, size))
    return false;
  Object *object = object_new(&m->objects, OBJECT_FILE, size, 1);
  if (!object)
    return outcome_trap(m->outcome, TRAP_MALLOC_ERROR, "the file does not fit the memory");
  if (size)
    memcpy(object->bytes, g_bytes_get_data(file, NULL), size);
  object->read_only = true;
  m->integers[R31] = object_start(object);
  return true;
}

// A store to the first byte tries the object, and so that word loses any pointer.
static bool open_room(Machine *m, int32_t size, Object **object, int64_t *offset) {
  if (!word_reach(m, m->integers[SYSTEM_BYTES], 0, 1, object, offset))
    return false;
  REQUIRE(!(*object)->read_only, BAD_ACCESS);
  object_unmark(*object, *offset, 1);
  return word_reach(m, m->integers[SYSTEM_BYTES], 0, size, object, offset);
}

static bool fill_room(Object *object, int64_t offset, GBytes *bytes) {
  int64_t size = (int64_t)g_bytes_get_size(bytes);
  memcpy(object->bytes + offset, g_bytes_get_data(bytes, NULL), size);
  object_unmark(object, offset, size);
  return true;
}

static bool call_system(Machine *m) {
  if (flash_is_called(m))
    return flash_serve_objects(m);
  Call call = {.program = m->program, .place = (int)(m->integers[R33].value - 1U)};
  for (int i = 0; i < CALL_REGISTERS; i++)
    call.integers[i] = without_mark(m->integers[R30 + i]);
  call.fetched = call_arrays(&call);
  const void *bytes = NULL, *numbers = NULL;
  if (!fetch(m, SYSTEM_BYTES, call.fetched.bytes, 1, &bytes) ||
      !fetch(m, SYSTEM_NUMBERS, call.fetched.numbers * 4, 4, &numbers))
    return false;
  Object *room = NULL;
  int64_t offset = 0;
  if (call_room(&call) && !open_room(m, call_room(&call), &room, &offset))
    return false;
  call.bytes = bytes;
  call.numbers = numbers;
  Reply reply;
  if (!system_serve(m, &call, &reply))
    return false;
  for (int i = 0; i < reply.result_count; i++)
    m->integers[R30 + i] = word_integer(reply.results[i]);
  g_autoptr(GBytes) file = reply.file;
  return !file || (room ? fill_room(room, offset, file) : take_file(m, file));
}

static bool take_input(Machine *m) {
  uint8_t byte;
  bool has_byte = services_has_input(m->services) && services_read_input(m->services, &byte, 1) > 0;
  return give(m, has_byte ? byte : INKEY_NOTHING_YET, 1);
}

static bool give_object(Machine *m, const Object *object) {
  m->integers[R30] = object ? object_start(object) : word_integer(0);
  return true;
}

static bool is_alignment(uint32_t alignment) {
  return __builtin_popcount(alignment) == 1 && alignment <= LARGEST_ALIGNMENT;
}

static bool allocate(Machine *m, uint32_t alignment) {
  if (!is_alignment(alignment))
    return give_object(m, NULL);
  uint32_t size = m->integers[R30].value;
  return afford(m, OBJECT_HEAP, size) &&
         give_object(m, object_new(&m->objects, OBJECT_HEAP, size, alignment));
}

static bool make_local(Machine *m, uint32_t alignment) {
  REQUIRE(is_alignment(alignment), STACK_ALLOC_ERROR);
  if (!afford(m, OBJECT_LOCAL, m->integers[R30].value))
    return false;
  REQUIRE(m->objects.in_locals.objects < MOST_OBJECTS, ALLOC_PTRCTRL_ERR);
  Object *object = object_new(&m->objects, OBJECT_LOCAL, m->integers[R30].value, alignment);
  REQUIRE(object, STACK_ALLOC_ERROR);
  return give_object(m, object);
}

static bool lend(Machine *m) {
  IntegerState pointer = m->integers[R30];
  uint32_t size = m->integers[R31].value;
  Object *lender = object_of(&m->objects, pointer);
  int64_t offset;
  REQUIRE(!lender->is_device, TYP_MISMATCH);
  if (!word_reach(m, pointer, 0, size, &lender, &offset) || !afford(m, OBJECT_LOAN, size))
    return false;
  Object *loan =
      object_lend(&m->objects, lender, offset / 4, offset + size, m->integers[R32].value);
  REQUIRE(loan, ALLOC_PTRCTRL_ERR);
  m->integers[R30] = word_advance(&m->objects, object_start(loan), offset & 3);
  return true;
}

static bool load(Machine *m, IntegerState pointer, int distance, int type, IntegerState *dest) {
  return word_read(m, pointer, distance, type, dest) || bus_read(m, pointer, distance, type, dest);
}

static bool store(Machine *m, IntegerState pointer, int distance, int size, IntegerState word) {
  return word_write(m, pointer, distance, size, word) ||
         bus_write(m, pointer, distance, size, word);
}

// CLAIM and EXCHANGE
static bool compare_and_swap(Machine *m, int size) {
  IntegerState pointer = m->integers[R30], old;
  if (size != 1 && size != 2 && size != 4)
    return outcome_trap(m->outcome, TRAP_API_ERROR, "an exchange has 1, 2 or 4 bytes");
  if (!load(m, pointer, 0,
            size == 4   ? TYPE_UINT32
            : size == 2 ? TYPE_UINT16
                        : TYPE_UINT8,
            &old) ||
      (old.value == m->integers[R31].value && !store(m, pointer, 0, size, m->integers[R32])))
    return false;
  m->integers[R30] = old;
  return true;
}

static bool compare_and_swap_pair(Machine *m) {
  IntegerState pointer = m->integers[R30], low, high;
  if (!load(m, pointer, 0, TYPE_UINT32, &low) || !load(m, pointer, 4, TYPE_UINT32, &high))
    return false;
  if (low.value == m->integers[R31].value && high.value == m->integers[R32].value &&
      (!store(m, pointer, 0, 4, m->integers[R33]) || !store(m, pointer, 4, 4, m->integers[R34])))
    return false;
  m->integers[R30] = low;
  m->integers[R31] = high;
  return true;
}

static bool resize(Machine *m, Object *object, uint32_t size) {
  int64_t more =
      object_charge(OBJECT_HEAP, size).bytes - object_charge(OBJECT_HEAP, object->size).bytes;
  return compartments_afford(m, object->compartment, (Charge){.bytes = more}) &&
         give_object(m, object_resize(&m->objects, object, size));
}

// SIZE, RESIZE and FREE
static bool serve_object(Machine *m, Service service) {
  IntegerState pointer = m->integers[R30];
  Object *object = object_of(&m->objects, pointer);
  REQUIRE(pointer.bit & WORD_POINTER, MFREE_ERROR);
  REQUIRE(object_is_alive(object) || !points_to_data(pointer), DEAD_PTR);
  REQUIRE(points_to_data(pointer) && !offset_in(object, pointer), MFREE_ERROR);
  if (service == SERVICE_SIZE)
    return give(m, object->size, 1);
  REQUIRE(object->kind == OBJECT_HEAP, MFREE_ERROR);
  if (!compartments_allow_managing(m, object->compartment))
    return false;
  if (service == SERVICE_RESIZE)
    return resize(m, object, m->integers[R31].value);
  object_free(&m->objects, object);
  return true;
}

static bool release(Objects *objects, int32_t mark) {
  objects_release_locals(
      objects, mark < 0 ? MAX(objects->locals.count - objects->locals.floor + mark, 0) : mark);
  return true;
}

// A longjmp cannot leave its context. The top is already the caller's frame base.
static bool unwind(Machine *m, int32_t distance) {
  REQUIRE(m->thread->contexts->len == 1 || m->interrupts.is_in_handler || distance <= 0 ||
              m->objects.stack.frame + distance < m->objects.stack.top,
          STACK_FREE_ERROR);
  m->objects.stack.frame += distance;
  return true;
}

static bool wait_for_interrupt(Machine *m) {
  m->thread->awaits_interrupt = true;
  m->next_poll = 0;
  return true;
}

static double real_in(const Machine *m, int number, int words) {
  uint64_t low = (uint32_t)m->integers[number].value, high = m->integers[number + 1].value;
  return words == 1 ? real_from_bits(REAL_SINGLE, low)
                    : real_from_bits(REAL_DOUBLE, high << 32 | low);
}

// Which NaN an operation gives differs from host to host.
static bool give_real(Machine *m, double value, int words) {
  value = isnan(value) ? NAN : value;
  return give(m, real_to_bits(words == 1 ? REAL_SINGLE : REAL_DOUBLE, value), words);
}

// `service` is the one for singles.
static bool calculate_real(Machine *m, Service service, int words) {
  double a = real_in(m, R30, words), b = real_in(m, R30 + words, words);
  switch (service) {
  case SERVICE_ADD32: return give_real(m, a + b, words);
  case SERVICE_SUB32: return give_real(m, a - b, words);
  case SERVICE_MUL32: return give_real(m, a * b, words);
  case SERVICE_DIV32: return give_real(m, a / b, words);
  case SERVICE_COMPARE32:
    return give(m,
                a == b  ? REAL_EQUAL
                : a > b ? REAL_GREATER
                : a < b ? REAL_LESS
                        : REAL_UNORDERED,
                1);
  case SERVICE_FROM_INT32: return give_real(m, m->integers[R30].value, words);
  case SERVICE_TO_INT32: return give(m, isfinite(a) ? (int64_t)fmod(a, 0x1p32) : 0, 1);
  default: return give_real(m, a, 3 - words);
  }
}

static bool is_for_handlers(Service service) {
  switch (service) {
  case SERVICE_SYSTEM:
  case SERVICE_ALLOCATE ... SERVICE_SIZE:
  case SERVICE_RESIZE:
  case SERVICE_ALLOCATE_ALIGNED:
  case SERVICE_WAIT ... SERVICE_YIELD:
  case SERVICE_SELF:
  case SERVICE_PRIORITY:
  case SERVICE_LEND ... SERVICE_USAGE: return false;
  default: return true;
  }
}

bool runtime_serve(Machine *m, Service service) {
  Objects *objects = &m->objects;
  REQUIRE(!m->interrupts.is_in_handler || is_for_handlers(service), NOT_IN_HANDLER);
  switch (service) {
  case SERVICE_SYSTEM: return system_allow(m) && call_system(m);
  case SERVICE_OVERRUN: return trap(m, TRAP_PTR_RANGE_OVER);
  case SERVICE_REFUSE: return trap(m, TRAP_API_ERROR);
  case SERVICE_HANDLE: return interrupts_handle(m);
  case SERVICE_IS_DEAD: return give(m, objects_is_dead(objects, m->integers[R30]), 1);
  case SERVICE_IN_HANDLER: return give(m, m->interrupts.is_in_handler, 1);
  case SERVICE_WAIT: return wait_for_interrupt(m);
  case SERVICE_TRY: return contexts_try(m, m->step - 1);
  case SERVICE_RETURN: return contexts_return(m);
  case SERVICE_SPAWN ... SERVICE_TICKS: return threads_serve(m, service);
  case SERVICE_CLAIM: return compare_and_swap(m, 4);
  case SERVICE_EXCHANGE: return compare_and_swap(m, m->integers[R33].value);
  case SERVICE_EXCHANGE64: return compare_and_swap_pair(m);
  case SERVICE_LEND: return lend(m);
  case SERVICE_RESTART: return compartments_restart(m);
  case SERVICE_USAGE: return compartments_usage(m);
  case SERVICE_ABORT: return trap(m, TRAP_ABORT);
  case SERVICE_CYCLES: return give(m, m->now, 2);
  case SERVICE_INPUT: return compartments_allow_call(m, CALL_INKEY) && take_input(m);
  case SERVICE_KHZ: return give(m, NOMINAL_KHZ, 1);
  case SERVICE_ALLOCATE: return allocate(m, 1);
  case SERVICE_ALLOCATE_ALIGNED: return allocate(m, m->integers[R31].value);
  case SERVICE_LOCAL: return make_local(m, 1);
  case SERVICE_LOCAL_ALIGNED: return make_local(m, m->integers[R31].value);
  case SERVICE_FREE:
  case SERVICE_RESIZE:
  case SERVICE_SIZE: return serve_object(m, service);
  case SERVICE_MARK: return give(m, objects->locals.count - objects->locals.floor, 1);
  case SERVICE_RELEASE: return release(objects, m->integers[R30].value);
  case SERVICE_DEPTH: return give(m, objects->stack.frame, 1);
  case SERVICE_UNWIND: return unwind(m, m->integers[R30].value);
  case SERVICE_ADD32 ... SERVICE_CONVERT32: return calculate_real(m, service, 1);
  default: return calculate_real(m, service - (SERVICE_ADD64 - SERVICE_ADD32), 2);
  }
}
