#include "machines/vm/interrupts.h"

#include "machines/vm/activity.h"
#include "machines/vm/contexts.h"
#include "machines/vm/devices.h"
#include "machines/vm/word.h"

bool interrupts_start(Machine *m) {
  m->interrupts.other = activity_new(m, m->interrupts.compartment, VM_STACK_LIMIT);
  return m->interrupts.other;
}

void interrupts_clear(Machine *m) {
  if (m->interrupts.other)
    activity_free(m, m->interrupts.other);
}

bool interrupts_handle(Machine *m) {
  uint32_t source = m->integers[R30].value;
  Function handler = {.compartment = m->interrupts.compartment};
  REQUIRE(m->objects.compartment == m->interrupts.compartment, NOT_GRANTED);
  if (source >= INTERRUPT_SOURCES)
    return outcome_trap(m->outcome, TRAP_API_ERROR, "there is no interrupt source %d", (int)source);
  if (m->integers[R31].value && !contexts_find_function(m, m->integers[R31], &handler))
    return false;
  REQUIRE(handler.compartment == m->interrupts.compartment, NOT_GRANTED);
  m->interrupts.handlers[source] = handler.code;
  return true;
}

void interrupts_take(Machine *m, int source) {
  devices_taken(m, source);
  m->interrupts.has_come = true;
  if (!m->interrupts.handlers[source])
    return;
  activity_exchange(m, m->interrupts.other);
  enter_compartment(m, m->interrupts.compartment);
  m->interrupts.is_in_handler = true;
  m->objects.stack.frame = VM_STACK_LIMIT;
  m->integers[R39] = word_code_pointer(m, return_step(m));
  m->pointers[P30] = (Pointer){.type = TYPE_CODE, .step = return_step(m)};
  m->step = m->interrupts.handlers[source];
}

// Whatever the handler has left on its stacks goes, so that the next starts afresh.
bool interrupts_return(Machine *m) {
  objects_release_locals(&m->objects, 0);
  drop_frames(&m->memory);
  g_array_set_size(m->saved_digits, 0);
  activity_exchange(m, m->interrupts.other);
  enter_compartment(m, innermost(m->thread)->compartment);
  m->interrupts.is_in_handler = false;
  m->next_poll = 0;
  return true;
}
