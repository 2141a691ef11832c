#include "machines/vm/stack.h"

static int call_before(const Machine *m, const Pointer *pointer) {
  bool is_after_step = pointer->type == TYPE_CODE && pointer->step > m->steps;
  return is_after_step ? step_instruction(m, pointer->step - 1) : -1;
}

static int call_before_word(const void *machine, uint32_t pointer) {
  const Machine *m = machine;
  bool is_return = pointer - 1 < m->step_count && m->steps[pointer - 1].kind == STEP_SHIFT_FRAME;
  return is_return ? step_instruction(m, &m->steps[pointer - 1]) : -1;
}

static GArray *find_crossings(const Machine *m) {
  GArray *crossings = g_array_new(false, false, sizeof(Crossing));
  for (int i = m->interrupts.is_in_handler ? 0 : (int)m->thread->contexts->len - 1; i > 0; i--) {
    const Context *context = context_at(m->thread, i);
    int64_t depth = (context->base - m->objects.stack.frame) / 4;
    g_array_append_vals(crossings,
                        &(Crossing){step_instruction(m, context->call), MAX(depth, 0),
                                    context->way_back.word.value},
                        1);
  }
  return crossings;
}

Stack vm_stack_read(Machine *m, const Step *step) {
  Stack stack = {{.call_before = call_before_word,
                  m,
                  call_before(m, &m->pointers[P30]),
                  call_before(m, &m->pointers[P3B])},
                 storage_saved_states(m),
                 g_array_new(false, false, sizeof(int)),
                 find_crossings(m)};
  stack.view.crossings = (const Crossing *)stack.crossings->data;
  stack.view.crossing_count = (int)stack.crossings->len;
  stack.view.has_moved_base = step->kind == STEP_SHIFT_FRAME ||
                              (step->kind == STEP_WCALLR && m->outcome->trap == TRAP_TYP_MISMATCH);
  for (guint i = 0; i < stack.entries->len; i++) {
    int call = call_before(m, &g_array_index(stack.entries, SavedState, i).pointer);
    g_array_append_val(stack.saved, call);
  }
  stack.view.saved = (const int *)stack.saved->data;
  stack.view.saved_count = (int)stack.saved->len;
  int64_t base = m->objects.stack.frame & ~3;
  if (base >= 0 && base < VM_STACK_LIMIT) {
    objects_deepen_stack(&m->objects, base);
    const Object *memory = &m->objects.stack.memory;
    stack.view.stack = (const uint32_t *)memory->bytes + (base - memory->start) / 4;
    stack.view.stack_words = (VM_STACK_LIMIT - base) / 4;
  }
  return stack;
}

void vm_stack_clear(Stack *stack) {
  g_clear_pointer(&stack->entries, g_array_unref);
  g_clear_pointer(&stack->saved, g_array_unref);
  g_clear_pointer(&stack->crossings, g_array_unref);
}

GArray *vm_stack_callers(Machine *m, const Step *step, guint most) {
  if (!step->source)
    return g_array_new(false, false, sizeof(Caller));
  if (!m->functions.all)
    m->functions = function_map_find(m->program);
  m->outcome->instruction = step_instruction(m, step);
  memcpy(m->outcome->integers, m->integers, sizeof m->integers);
  g_auto(Stack) stack = vm_stack_read(m, step);
  return backtrace_callers(m->program, &m->functions, &stack.view, m->outcome, most);
}
