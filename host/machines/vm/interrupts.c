#include "machines/vm/interrupts.h"

#include "machines/vm/context.h"
#include "machines/vm/devices.h"
#include "machines/vm/word.h"

enum { STEPS_BETWEEN_POLLS = 1 << 14, LONGEST_IDLE = 10 * NOMINAL_KHZ };

static bool sets_handlers(const Machine *m) {
  for (const Step *step = m->steps; step->source; step++)
    if (step->source->op == OP_WRUNTIME && step->source->mode == SERVICE_HANDLE)
      return true;
  return false;
}

bool interrupts_start(Machine *m) {
  return !sets_handlers(m) || (m->interrupts.other = context_new(m));
}

void interrupts_clear(Machine *m) {
  if (m->interrupts.other)
    context_free(m, m->interrupts.other);
}

bool interrupts_handle(Machine *m) {
  uint32_t source = m->integers[R30].value;
  if (source >= INTERRUPT_SOURCES)
    return outcome_trap(m->outcome, TRAP_API_ERROR, "there is no interrupt source %d", (int)source);
  const Step *handler = m->integers[R31].value ? word_code(m, m->integers[R31]) : NULL;
  m->interrupts.handlers[source] = handler;
  return handler || !m->integers[R31].value;
}

bool interrupts_wait(Machine *m) {
  m->interrupts.is_awaited = true;
  m->next_poll = 0;
  return true;
}

static void enter_handler(Machine *m, const Step *handler) {
  context_exchange(m, m->interrupts.other);
  m->interrupts.is_in_handler = true;
  m->objects.frame = stack_top(&m->objects);
  m->integers[R39] = word_code_pointer(m, return_step(m));
  m->pointers[P30] = (Pointer){.type = TYPE_CODE, .step = return_step(m)};
  m->pointers[P2F] = (Pointer){.type = TYPE_SYSTEM_ENTRY};
  m->step = handler;
}

// Whatever the handler has left on its stacks goes, so that the next starts afresh.
bool interrupts_return(Machine *m) {
  REQUIRE(m->interrupts.is_in_handler, TYP_MISMATCH);
  objects_release(&m->objects, 0);
  m->memory.stack_bytes -= m->memory.frames.top;
  m->memory.frames.top = 0;
  g_array_set_size(m->saved_digits, 0);
  context_exchange(m, m->interrupts.other);
  m->interrupts.is_in_handler = false;
  return true;
}

// Time is skipped where nobody is watching, and where something is due.
static void idle(Machine *m, uint64_t next_event) {
  uint64_t cycles = next_event - m->now;
  if (next_event == UINT64_MAX || services_has_window(m->services)) {
    cycles = MIN(cycles, LONGEST_IDLE);
    g_usleep(cycles * 1000 / NOMINAL_KHZ);
  }
  m->now += cycles;
}

bool interrupts_attend(Machine *m) {
  Interrupts *interrupts = &m->interrupts;
  for (;;) {
    bool wakes;
    int source = devices_interrupt(m, &wakes);
    if (m->outcome->status != STATUS_EXIT || !services_poll(m->services, m->outcome))
      return false;
    if (source >= 0 && !interrupts->is_in_handler) {
      devices_taken(m, source);
      interrupts->has_come = true;
      if (interrupts->handlers[source])
        enter_handler(m, interrupts->handlers[source]);
    }
    uint64_t next_event = MAX(devices_next_event(m), m->now + 1);
    m->next_poll = m->outcome->cycles + MIN(next_event - m->now, STEPS_BETWEEN_POLLS);
    if (interrupts->is_in_handler)
      return true;
    if (m->now < m->busy_until)
      m->now = MIN(m->busy_until, next_event);
    else if (!interrupts->is_awaited)
      return true;
    else if (interrupts->has_come || wakes)
      interrupts->is_awaited = interrupts->has_come = false;
    else
      idle(m, next_event);
  }
}
