#include "machines/vm/halt.h"

#include "machines/vm/array.h"
#include "machines/vm/stack.h"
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
  Stack stack;          // of the present halt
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
  }
  memcpy(registers->reals, m->outcome->reals, sizeof registers->reals);
  memcpy(registers->digits, m->outcome->digits, sizeof registers->digits);
  vm->halt.frame_base = cell_of_frame(m);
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
  *vm = (VmHalt){{read_word, read_element, label_pointer, restore, set_breakpoint, set_mode,
                  is_lost, .outcome = m->outcome},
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
  vm->stack = vm_stack_read(vm->m, step);
  vm->halt.stack = vm->stack.view;
  take_registers(vm);
  StepRange range = {0};
  bool goes_on = vm->handler->on_halt(vm->handler, &vm->halt, &range);
  if (range.until != UNTIL_AS_BEFORE) {
    vm->range = range;
    vm->return_level = level_of_caller(vm, range);
  }
  vm_stack_clear(&vm->stack);
  return goes_on;
}
