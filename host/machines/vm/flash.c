#include "machines/vm/flash.h"

#include "machines/vm/access.h"
#include "machines/vm/devices/board.h"
#include "machines/vm/word.h"
#include "program/device.h"
#include "target/runtime/flash.h"
#include <string.h>

enum { SECTOR = 1 << STORAGE_SECTOR_BITS, COMMAND_BYTES = 4 };
enum { CYCLES_PER_BYTE = 100 }; // about what the core takes

typedef struct {
  int operation;
  uint32_t address, size;
  Flash *flash;
  uint64_t cycle; // the flash's
} Task;

bool flash_is_called(const Machine *m) {
  const CallKind *kind = call_kind(m->integers[R30]);
  return kind && kind->number == CALL_STORAGE && names_device(m->program, "storage");
}

static bool read_arguments(Machine *m, Task *task) {
  REQUIRE(m->integers[R31].bit >= 16 && m->integers[R32].bit >= 32 && m->integers[R33].bit >= 32,
          BAD_BITS);
  *task = (Task){(uint16_t)m->integers[R31].value, m->integers[R33].value, m->integers[R32].value,
                 m->board->panel->flash, m->board->start + m->now};
  REQUIRE(task->operation < STORAGE_OPERATIONS, API_ERROR);
  return true;
}

// The pointer is `offset` bytes into the device of the instruction `at`.
static bool enter_part(Machine *m, Task *task, int at, int64_t offset) {
  const Device *device = at ? device_at(m->program, at) : NULL;
  REQUIRE(is_storage(device), TYP_MISMATCH);
  int64_t start = offset * (1 << STORAGE_SHIFT) + task->address;
  REQUIRE(offset >= 0 && start + task->size <= device_bytes(m->program, at) << STORAGE_SHIFT,
          PTR_RANGE_OVER);
  task->address = FLASH_STORAGE + (device->address - DEVICE_STORAGE) * SECTOR + start;
  REQUIRE(task->operation != STORAGE_ERASE || (task->address | task->size) % SECTOR == 0,
          BAD_ACCESS);
  return true;
}

static void command(Task *task, const uint8_t *sent, size_t size, uint8_t *received, size_t room) {
  task->cycle = MAX(task->cycle, flash_ready_at(task->flash)) + (size + room) * CYCLES_PER_BYTE;
  flash_command(task->flash, task->cycle, sent, size, received, room);
}

static void command_at(Task *task, int code, uint32_t address, const uint8_t *sent, size_t size,
                       uint8_t *received, size_t room) {
  uint8_t bytes[COMMAND_BYTES + FLASH_PAGE] = {code, address >> 16, address >> 8, address};
  if (size)
    memcpy(bytes + COMMAND_BYTES, sent, size);
  if (code != FLASH_READ)
    command(task, (uint8_t[]){FLASH_WRITE_ENABLE}, 1, NULL, 0);
  command(task, bytes, COMMAND_BYTES + size, received, room);
}

// False if the flash does not read back as it should.
static bool do_piece(Task *task, uint32_t address, uint8_t *bytes, size_t size) {
  uint8_t found[FLASH_PAGE];
  if (task->operation == STORAGE_WRITE)
    command_at(task, FLASH_PROGRAM, address, bytes, size, NULL, 0);
  else if (task->operation == STORAGE_ERASE && address % SECTOR == 0)
    command_at(task, FLASH_ERASE_SECTOR, address, NULL, 0, NULL, 0);
  command_at(task, FLASH_READ, address, NULL, 0, task->operation == STORAGE_READ ? bytes : found,
             size);
  return task->operation == STORAGE_READ || !memcmp(found, bytes, size);
}

// The flash runs ahead of the program, which then waits for the time that it all took.
static bool perform(Machine *m, Task *task, uint8_t *bytes) {
  uint8_t erased[FLASH_PAGE];
  memset(erased, 0xFF, sizeof erased);
  command(task, (uint8_t[]){FLASH_WAKE}, 1, NULL, 0);
  bool is_sound = true;
  for (uint32_t done = 0, piece; is_sound && done < task->size; done += piece) {
    piece = MIN(task->size - done, FLASH_PAGE - (task->address + done) % FLASH_PAGE);
    is_sound = do_piece(task, task->address + done, bytes ? bytes + done : erased, piece);
  }
  m->integers[R30] = word_integer(is_sound ? 0 : STORAGE_FAILED);
  m->thread->busy_until = task->cycle - m->board->start;
  reschedule(m);
  return true;
}

static bool has_bytes(const Task *task) {
  return task->size && task->operation != STORAGE_ERASE;
}

bool flash_serve_arrays(Machine *m) {
  const Pointer *part = &m->pointers[P32], *pointer = &m->pointers[P31];
  Task task;
  if (!read_arguments(m, &task) || !enter_part(m, &task, part->array ? part->array->device_at : 0,
                                               4 * CLAMP(part->index, -1, INT32_MAX)))
    return false;
  if (!has_bytes(&task))
    return perform(m, &task, NULL);
  int type = pointer->type == TYPE_SINT32 ? TYPE_SINT32 : TYPE_UINT8;
  int64_t step = element_size(type_bits(type)), count = task.size / step;
  if (!check_access(m, pointer, type, count))
    return false;
  bool reads = task.operation == STORAGE_READ, *defined = pointer->array->defined + pointer->index;
  REQUIRE(task.size % step == 0 && !(reads && pointer->array->owner == OWNER_FILE), BAD_ACCESS);
  REQUIRE(reads || !memchr(defined, false, count), BAD_BITS);
  memset(defined, true, count);
  return perform(m, &task, (uint8_t *)pointer->array->elements + pointer->index * step);
}

bool flash_serve_objects(Machine *m) {
  IntegerState part = m->integers[SYSTEM_NUMBERS];
  Object *object = object_of(&m->objects, part);
  Task task;
  int64_t offset;
  if (!read_arguments(m, &task) ||
      !enter_part(m, &task, object->is_device ? object->at : 0, offset_in(object, part)))
    return false;
  if (!has_bytes(&task))
    return perform(m, &task, NULL);
  if (!word_reach(m, m->integers[SYSTEM_BYTES], 0, task.size, &object, &offset))
    return false;
  if (task.operation == STORAGE_READ) {
    REQUIRE(!object->read_only, BAD_ACCESS);
    object_unmark(object, offset, task.size);
  }
  return perform(m, &task, object->bytes + offset);
}
