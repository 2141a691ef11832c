#include "machines/vm/storage.h"

#include "machines/vm/array.h"
#include "machines/vm/compartments.h"
#include "machines/vm/real.h"
#include <string.h>

enum { SLOW_TO_CLEAR = 1 << 14 }; // elements

// What is on top of the stack: an array, a pushed value, or a frame, whose saved registers lie just
// below this.
typedef struct {
  Array *array;
  const Instruction *enter; // or the push
  Pointer p30;              // or the pushed pointer; a pushed integer is its index
  uint64_t last_serial;     // of C's objects, at the ENTER
} Entry;

static void *push(Memory *memory, size_t size) {
  if (memory->frames.top + size > memory->frames.room) {
    memory->frames.room = 2 * (memory->frames.top + size);
    memory->frames.bytes = g_realloc(memory->frames.bytes, memory->frames.room);
  }
  memory->frames.top += size;
  memory->stack_bytes += size;
  return memory->frames.bytes + memory->frames.top - size;
}

static const void *pop(Memory *memory, size_t size) {
  memory->frames.top -= size;
  memory->stack_bytes -= size;
  return memory->frames.bytes + memory->frames.top;
}

static const Entry *top(const Memory *memory) {
  static const Entry empty;
  return memory->frames.top > memory->frames.floor
             ? (const Entry *)(memory->frames.bytes + memory->frames.top) - 1
             : &empty;
}

static bool check_type_and_count(Machine *m, const Instruction *in) {
  IntegerState type = m->integers[in->a], count = m->integers[in->b];
  REQUIRE(type.bit >= in->a_bit && count.bit >= in->b_bit, BAD_BITS);
  REQUIRE(fits(type.value, in->a_bit) && fits(count.value, in->b_bit), BITS_RANGE_OVER);
  return true;
}

static bool no_room(Machine *m, Owner owner) {
  if (owner == OWNER_STACK)
    return outcome_trap(m->outcome, TRAP_STACK_ALLOC_ERROR, "no room in the vm's stack of %d MiB",
                        VM_STACK_LIMIT >> 20);
  return outcome_trap(m->outcome, TRAP_MALLOC_ERROR, "no room in the vm's heap of %d MiB",
                      VM_HEAP_LIMIT >> 20);
}

bool storage_allocate(Machine *m, const Instruction *in) {
  if (!check_type_and_count(m, in))
    return false;
  REQUIRE(!m->interrupts.is_in_handler, NOT_IN_HANDLER);
  int32_t type = m->integers[in->a].value, count = m->integers[in->b].value;
  Owner owner = in->op == OP_TALLOC ? OWNER_STACK : OWNER_HEAP;
  if (!type_is_element(type) || count < 0)
    return trap(m, owner == OWNER_STACK ? TRAP_STACK_ALLOC_ERROR : TRAP_MALLOC_ERROR);
  if (!compartments_afford(m, m->objects.compartment, array_charge(owner, type, count)))
    return false;
  Array *array = array_new(m, owner, type, count);
  if (!array)
    return no_room(m, owner);
  if (owner == OWNER_STACK)
    *(Entry *)push(&m->memory, sizeof(Entry)) = (Entry){.array = array};
  m->pointers[in->dest] = array_start(array);
  return count < SLOW_TO_CLEAR || services_poll(m->services, m->outcome);
}

static bool is_start_of(const Pointer *pointer, const Array *array) {
  return pointer->array == array && !pointer_is_dead(pointer) && pointer->index == 0;
}

bool storage_free(Machine *m, const Instruction *in) {
  if (!check_type_and_count(m, in))
    return false;
  REQUIRE(!m->interrupts.is_in_handler, NOT_IN_HANDLER);
  const Pointer *pointer = &m->pointers[in->pointer];
  Array *array = in->op == OP_TFREE ? top(&m->memory)->array : pointer->array;
  bool is_as_stated =
      array && array->type == m->integers[in->a].value && array->count == m->integers[in->b].value;
  if (in->op == OP_TFREE) {
    REQUIRE(is_as_stated && (in->pointer == P3F || is_start_of(pointer, array)), STACK_FREE_ERROR);
    pop(&m->memory, sizeof(Entry));
  } else {
    REQUIRE(!pointer_is_dead(pointer), DEAD_PTR);
    REQUIRE(is_as_stated && array->owner == OWNER_HEAP && is_start_of(pointer, array), MFREE_ERROR);
  }
  array_free(m, array);
  return true;
}

static size_t frame_size(FrameShape shape) {
  return shape.integers * sizeof(IntegerState) + shape.pointers * sizeof(Pointer) +
         shape.floats * sizeof(Real) + sizeof(Entry);
}

// The digits of wide integers are on a stack of their own.
static guint digits_saved(const Instruction *saver, const IntegerState *integers) {
  guint count = saver->op == OP_PUSH && saver->bit > 32 ? digits_for(saver->bit) : 0;
  for (int i = 0; saver->op == OP_ENTER && i < saver->frame.integers; i++)
    count +=
        integers[i].bit < 0 && -integers[i].bit <= saver->bit ? digits_for(-integers[i].bit) : 0;
  return count;
}

GArray *storage_saved_states(Machine *m) {
  GArray *states = g_array_new(false, false, sizeof(SavedState));
  guint digits = m->saved_digits->len;
  for (size_t end = m->memory.frames.top; end > m->memory.frames.floor;) {
    const Entry *entry = (const Entry *)(m->memory.frames.bytes + end) - 1;
    const Instruction *saver = entry->enter ? entry->enter : &(Instruction){0};
    FrameShape shape = saver->op == OP_ENTER ? saver->frame : (FrameShape){0};
    end -= frame_size(shape);
    SavedState state = {saver, entry->p30, end,
                        .integers = (IntegerState *)(m->memory.frames.bytes + end)};
    state.pointers = (const Pointer *)(state.integers + shape.integers);
    state.reals = (const Real *)(state.pointers + shape.pointers);
    digits -= digits_saved(saver, state.integers);
    state.digits = m->saved_digits->len ? &g_array_index(m->saved_digits, int32_t, digits) : NULL;
    g_array_append_vals(states, &state, saver->op == OP_ENTER || saver->op == OP_PPUSH);
  }
  return states;
}

bool storage_enter(Machine *m, const Instruction *in) {
  FrameShape shape = in->frame;
  if (m->memory.stack_bytes + frame_size(shape) > VM_STACK_LIMIT)
    return no_room(m, OWNER_STACK);
  uint8_t *at = push(&m->memory, frame_size(shape));
  at = mempcpy(at, m->integers, shape.integers * sizeof(IntegerState));
  at = mempcpy(at, m->pointers, shape.pointers * sizeof(Pointer));
  at = mempcpy(at, m->reals, shape.floats * sizeof(Real));
  *(Entry *)at =
      (Entry){.enter = in, .p30 = m->pointers[P30], .last_serial = m->objects.last_serial};
  return true;
}

// A frame holds only so many bits of each register.
static void narrow_restored(Machine *m, const Instruction *in) {
  for (int i = 0; in->bit < 32 && i < in->frame.integers; i++)
    if (m->integers[i].bit > in->bit)
      m->integers[i] = (IntegerState){0};
  for (int i = 0; in->frame.float_bit < 64 && i < in->frame.floats; i++)
    if (m->reals[i].bit > in->frame.float_bit)
      m->reals[i] = real_at_width(m->reals[i].value, in->frame.float_bit);
}

bool storage_leave(Machine *m, const Instruction *in) {
  FrameShape shape = in->frame;
  const Entry *entry = top(&m->memory);
  REQUIRE(entry->enter && entry->enter->op == OP_ENTER && entry->enter->bit == in->bit &&
              !memcmp(&entry->enter->frame, &shape, sizeof shape),
          STACK_FREE_ERROR);
  const IntegerState *integers = pop(&m->memory, frame_size(shape));
  const Pointer *pointers = (const Pointer *)(integers + shape.integers);
  memcpy(m->integers, integers, shape.integers * sizeof(IntegerState));
  memcpy(m->pointers, pointers, shape.pointers * sizeof(Pointer));
  memcpy(m->reals, pointers + shape.pointers, shape.floats * sizeof(Real));
  m->pointers[P30] = entry->p30;
  for (int i = 0; m->objects.last_serial && i < shape.integers; i++)
    m->integers[i] = object_referred(&m->objects, (Reference){m->integers[i], entry->last_serial});
  narrow_restored(m, in);
  return true;
}

bool storage_push_value(Machine *m, const Instruction *in, Pointer value) {
  if (m->memory.stack_bytes + sizeof(Entry) > VM_STACK_LIMIT)
    return no_room(m, OWNER_STACK);
  *(Entry *)push(&m->memory, sizeof(Entry)) = (Entry){.enter = in, .p30 = value};
  return true;
}

bool storage_push(Machine *m, const Instruction *in) {
  if (in->op == OP_PPUSH)
    return storage_push_value(m, in, m->pointers[in->pointer]);
  REQUIRE(m->integers[in->a].bit >= in->bit, BAD_BITS);
  REQUIRE(fits(m->integers[in->a].value, in->bit), BITS_RANGE_OVER);
  return storage_push_value(m, in, (Pointer){.index = m->integers[in->a].value});
}

bool storage_pop(Machine *m, const Instruction *in) {
  const Instruction *pushed = top(&m->memory)->enter;
  REQUIRE(pushed && pushed->op == (in->op == OP_POP ? OP_PUSH : OP_PPUSH) && pushed->bit == in->bit,
          STACK_FREE_ERROR);
  const Entry *entry = pop(&m->memory, sizeof(Entry));
  if (in->op == OP_POP)
    m->integers[in->dest] = (IntegerState){(int32_t)entry->p30.index, in->bit};
  else
    m->pointers[in->dest] = entry->p30;
  return true;
}
