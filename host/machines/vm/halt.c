#include "machines/vm/halt.h"

#include "machines/vm/activity.h"
#include "machines/vm/array.h"
#include "machines/vm/stack.h"
#include "machines/vm/state.h"
#include "machines/vm/threads.h"
#include "machines/vm/trace.h"
#include "program/effects.h"
#include "program/fast.h"
#include <string.h>

struct VmHalt {
  Halt halt; // first, so that a Halt * is a VmHalt *
  Machine *m;
  HaltHandler *handler;
  const Program *safe;
  Program copy; // it shares all but its instructions with that one
  bool *breaks; // for each instruction
  StepRange range;
  int64_t return_level; // of the stack, for UNTIL_RETURN

  // Of the present halt
  const Step *step;
  Thread *thread;
  Activity *exchanged; // has the halted activity, while another is looked at; or NULL
  Outcome other_outcome;
  Stack stack;
};

static Cell cell_of_word(Machine *m, IntegerState word) {
  Cell cell = {word.bit == UNKNOWN_WIDTH ? UNKNOWN_BITS : abs(without_mark(word).bit),
               word.bit ? word.value : 0, .address = word.value, -1};
  if (word.bit < WORD_POINTER)
    return cell;
  const Object *object = cell.array = object_of(&m->objects, word);
  if (!points_to_data(word)) {
    cell.pointer.kind = POINTER_CODE;
    cell.instruction =
        cell.value - 1 < m->step_count ? step_instruction(m, &m->steps[cell.value - 1]) : -1;
  } else if (object_is_alive(object)) {
    int64_t size =
        object->is_device ? program_at(m->program, object->at)->constant : (int64_t)object->size;
    cell.pointer = (PointerState){POINTER_DATA, 0, offset_in(object, word), size};
  } else {
    cell.pointer.kind = POINTER_DEAD;
  }
  return cell;
}

static Cell cell_of_frame(Machine *m) {
  const WordStack *stack = &m->objects.stack;
  return (Cell){32,           stack->frame, {POINTER_DATA, 0, stack->frame, VM_STACK_LIMIT},
                stack->frame, -1,           &stack->memory};
}

static Cell cell_of_pointer(const Machine *m, const Pointer *pointer) {
  return (Cell){32, .pointer = pointer_state(pointer),
                .instruction = pointer->type == TYPE_CODE ? step_instruction(m, pointer->step) : -1,
                pointer->array};
}

static bool read_word(Halt *halt, Cell pointer, Cell *word) {
  Machine *m = ((VmHalt *)halt)->m;
  const Object *object = pointer.array;
  if (object == &m->objects.stack.memory && pointer.address < object->start) {
    *word = cell_of_word(m, word_integer(0));
    return true;
  }
  uint32_t offset = object ? pointer.address - object->start : 0;
  if (!object || offset >= object->size)
    return false;
  *word = cell_of_word(m, (IntegerState){((const int32_t *)object->bytes)[offset / 4],
                                         32 | object->tags[offset / 4]});
  return true;
}

static bool read_element(Halt *halt, Cell pointer, int64_t offset, Cell *element) {
  const Array *array = pointer.array;
  int64_t index = pointer.pointer.index + offset;
  if (index >= array->count) // a device
    return false;
  if (!array->defined[index])
    *element = (Cell){0};
  else if (array->type == TYPE_VPTR)
    *element = cell_of_pointer(((VmHalt *)halt)->m, (const Pointer *)array->elements + index);
  else
    *element = (Cell){32, .value = (uint32_t)array_get(array, index)};
  return true;
}

// False for a pointer into a frame.
static bool word_of_cell(const Machine *m, Cell cell, IntegerState *word) {
  const Object *object = cell.array;
  *word = word_integer(cell.value);
  if (cell.pointer.kind == POINTER_DATA)
    word->bit = object->tag;
  else if (cell.pointer.kind)
    word->bit = cell.pointer.kind == POINTER_CODE ? CODE_TAG : DEAD_TAG;
  return object != &m->objects.stack.memory;
}

static Pointer pointer_of_cell(Cell cell) {
  Pointer pointer = array_start((Array *)cell.array);
  pointer.index = cell.pointer.index;
  return pointer;
}

static bool write_word(Halt *halt, Cell pointer, Cell cell) {
  Machine *m = ((VmHalt *)halt)->m;
  const Object *object = pointer.array;
  IntegerState word;
  uint32_t offset = object ? pointer.address - object->start : 0;
  if (!object || offset >= object->size || !word_of_cell(m, cell, &word))
    return false;
  ((int32_t *)object->bytes)[offset / 4] = word.value;
  object->tags[offset / 4] = word.bit >= WORD_POINTER ? word.bit : 0;
  return true;
}

static bool write_element(Halt *halt, Cell pointer, int64_t offset, Cell element) {
  (void)halt;
  Array *array = (Array *)pointer.array;
  int64_t index = pointer.pointer.index + offset;
  if (index >= array->count)
    return false;
  if (array->type == TYPE_VPTR)
    ((Pointer *)array->elements)[index] = pointer_of_cell(element);
  else
    array_set(array, index, (int32_t)element.value);
  return array->defined[index] = true;
}

static Cell label_pointer(Halt *halt, int label) {
  Machine *m = ((VmHalt *)halt)->m;
  if (m->program->object_at[label] >= 0)
    return cell_of_word(m, m->objects.of_label[label]);
  if (!m->data[label])
    return (Cell){0};
  Pointer start = array_start(m->data[label]);
  return cell_of_pointer(m, &start);
}

static SavedEntry restore(Halt *halt, int index, RegisterFile *registers) {
  VmHalt *vm = (VmHalt *)halt;
  const SavedState *state = &g_array_index(vm->stack.entries, SavedState, index);
  const Instruction *in = state->saver;
  if (in->op != OP_ENTER)
    return (SavedEntry){.pushed = cell_of_pointer(vm->m, &state->pointer)};
  const int32_t *digits = state->digits;
  for (int i = 0; i < in->frame.integers; i++) {
    Cell cell = cell_of_word(vm->m, state->integers[i]);
    registers->integers[i] = cell.bit > in->bit ? (Cell){0} : cell;
    if (cell.bit > 32 && cell.bit <= in->bit) {
      memcpy(registers->digits[i], digits, digits_for(cell.bit) * sizeof *digits);
      digits += digits_for(cell.bit);
    }
  }
  for (int i = 0; i < in->frame.pointers; i++)
    registers->pointers[i] = cell_of_pointer(vm->m, &state->pointers[i]);
  registers->pointers[P30] = cell_of_pointer(vm->m, &state->pointer);
  for (int i = 0; i < in->frame.floats; i++)
    registers->reals[i] = (RealState){state->reals[i].value, state->reals[i].bit};
  return (SavedEntry){true, .integers = first_registers(in->frame.integers),
                      first_registers(in->frame.pointers) | UINT64_C(1) << P30,
                      first_registers(in->frame.floats)};
}

static void set_breakpoint(Halt *halt, int stop, bool is_set) {
  ((VmHalt *)halt)->breaks[stop] = is_set;
}

static void take_registers(VmHalt *vm) {
  Machine *m = vm->m;
  RegisterFile *registers = &vm->halt.registers;
  for (int i = 0; i < REGISTER_COUNT; i++) {
    registers->integers[i] = cell_of_word(m, m->integers[i]);
    registers->pointers[i] = cell_of_pointer(m, &m->pointers[i]);
    registers->reals[i] = (RealState){m->reals[i].value, m->reals[i].bit};
  }
  memcpy(registers->digits, vm->halt.outcome->digits, sizeof registers->digits);
  vm->halt.frame_base = cell_of_frame(m);
}

static bool write_register(Halt *halt, int bank, int number, Cell cell, RealState real) {
  VmHalt *vm = (VmHalt *)halt;
  Machine *m = vm->m;
  if (bank == 'F')
    m->reals[number] = (Real){real.value, real.bit};
  else if (bank == 'P')
    m->pointers[number] = pointer_of_cell(cell);
  else
    m->integers[number] =
        (IntegerState){(int32_t)cell.value, cell.bit == UNKNOWN_BITS ? UNKNOWN_WIDTH : cell.bit};
  state_report(m, vm->step, m->outcome);
  take_registers(vm);
  return true;
}

static void show_activity(VmHalt *vm, const Step *step, const Outcome *outcome) {
  vm_stack_clear(&vm->stack);
  vm->stack = vm_stack_read(vm->m, step);
  vm->halt.stack = vm->stack.view;
  vm->halt.outcome = outcome;
  take_registers(vm);
}

static void turn_back(VmHalt *vm) {
  Machine *m = vm->m;
  if (vm->exchanged)
    activity_exchange(m, g_steal_pointer(&vm->exchanged));
  m->thread = vm->thread;
  m->interrupts.is_in_handler = m->outcome->is_in_handler;
}

static Activity *parked_activity(const VmHalt *vm, const Thread *thread) {
  return thread == vm->thread ? vm->m->interrupts.other : thread->parked;
}

static bool look_at(Halt *halt, int activity) {
  VmHalt *vm = (VmHalt *)halt;
  Machine *m = vm->m;
  if (activity == outcome_activity(m->outcome)) {
    turn_back(vm);
    show_activity(vm, vm->step, m->outcome);
    return true;
  }
  Thread *thread = thread_numbered(m, activity);
  if (!thread || activity == outcome_activity(halt->outcome))
    return thread;
  const Step *step = parked_activity(vm, thread)->step - thread->is_waiting;
  if (!step->source)
    return false;
  turn_back(vm);
  activity_exchange(m, vm->exchanged = parked_activity(vm, thread));
  m->thread = thread;
  m->interrupts.is_in_handler = false;
  vm->other_outcome = (Outcome){m->outcome->status, .trap = m->outcome->trap};
  state_report(m, step, &vm->other_outcome);
  show_activity(vm, step, &vm->other_outcome);
  return true;
}

static GArray *list_threads(Halt *halt) {
  const GPtrArray *order = ((VmHalt *)halt)->m->threads.order;
  GArray *threads = g_array_new(false, false, sizeof(LiveThread));
  for (guint i = 0; i < order->len; i++) {
    const Thread *thread = order->pdata[i];
    LiveThread live = {thread->number, thread->priority, thread->is_waiting,
                       thread->is_waiting ? thread->wait.owner : 0};
    g_array_append_val(threads, live);
  }
  return threads;
}

static void forget_widths(IntegerState *integers, int count) {
  for (IntegerState *each = integers; each < integers + count; each++)
    if (each->bit >= 0 && each->bit <= 32)
      *each = (IntegerState){each->bit ? each->value : 0, UNKNOWN_WIDTH};
}

// The steps keep their places, so every code pointer stays right.
static void set_mode(Halt *halt, bool is_fast) {
  VmHalt *vm = (VmHalt *)halt;
  Machine *m = vm->m;
  memcpy(vm->copy.code->data, vm->safe->code->data, program_length(vm->safe) * sizeof(Instruction));
  if (is_fast)
    program_make_fast(&vm->copy);
  steps_decode_again(&vm->copy, m->steps);
  forget_widths(m->integers, REGISTER_COUNT);
  for (guint i = 0; i < vm->stack.entries->len; i++) {
    const SavedState *state = &g_array_index(vm->stack.entries, SavedState, i);
    if (state->saver->op == OP_ENTER)
      forget_widths(state->integers, state->saver->frame.integers);
  }
  take_registers(vm);
}

static bool is_lost(const Halt *halt) {
  (void)halt;
  return false;
}

VmHalt *vm_halt_new(Machine *m, HaltHandler *handler) {
  const Program *program = m->program;
  VmHalt *vm = g_new(VmHalt, 1);
  *vm = (VmHalt){{read_word, read_element, write_word, write_element, write_register, list_threads,
                  look_at, label_pointer, restore, set_breakpoint, set_mode, is_lost,
                  .outcome = m->outcome},
                 m,
                 handler,
                 program,
                 *program,
                 .breaks = g_new(bool, program_length(program))};
  vm->copy.code = g_array_copy(program->code);
  m->program = &vm->copy;
  for (int i = 0; i < program_length(program); i++)
    vm->breaks[i] = program_at(program, i)->role == ROLE_BREAK;
  return vm;
}

void vm_halt_free(VmHalt *vm) {
  g_array_unref(vm->copy.code);
  g_free(vm->breaks);
  g_free(vm);
}

// It rises as calls return.
static int64_t stack_level(const Machine *m, bool is_in_c) {
  return is_in_c ? m->objects.stack.frame : -(int64_t)m->memory.frames.top;
}

static int64_t level_of_caller(const VmHalt *vm, StepRange range) {
  if (range.is_in_c || !range.depth || range.depth > vm->stack.entries->len)
    return stack_level(vm->m, range.is_in_c) + 4 * (int64_t)range.depth * range.is_in_c;
  return -(int64_t)g_array_index(vm->stack.entries, SavedState, range.depth - 1).start;
}

bool vm_halt_is_due(const VmHalt *vm, const Step *stop) {
  int at = step_instruction(vm->m, stop);
  const StepRange *range = &vm->range;
  if (vm->breaks[at] || *vm->handler->wants_pause)
    return true;
  switch (range->until) {
  case UNTIL_ANY_STOP: return true;
  case UNTIL_OUTSIDE: return at < range->first || at > range->last;
  case UNTIL_RETURN:
    return at == range->first && stack_level(vm->m, range->is_in_c) >= vm->return_level;
  default: return false;
  }
}

bool vm_halt_report(VmHalt *vm, const Step *step) {
  vm->step = step;
  vm->thread = vm->m->thread;
  show_activity(vm, step, vm->m->outcome);
  StepRange range = {0};
  bool goes_on = vm->handler->on_halt(vm->handler, &vm->halt, &range);
  if (range.until != UNTIL_AS_BEFORE) {
    vm->range = range;
    vm->return_level = level_of_caller(vm, range);
  }
  vm_stack_clear(&vm->stack);
  turn_back(vm);
  return goes_on;
}
