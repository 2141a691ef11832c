#include "machines/vm/state.h"

#include "machines/vm/array.h"
#include "machines/vm/stack.h"
#include "machines/vm/trace.h"
#include "machines/vm/wide.h"

void state_report(Machine *m, const Step *step, Outcome *outcome) {
  outcome->instruction = step_instruction(m, step);
  outcome->is_in_handler = m->interrupts.is_in_handler;
  outcome->thread =
      m->threads.last_number > MAIN_THREAD && !outcome->is_in_handler ? m->thread->number : 0;
  for (int i = 0; i < REGISTER_COUNT; i++) {
    outcome->integers[i] = m->integers[i].bit ? m->integers[i] : (IntegerState){0};
    outcome->integers[i].bit = MIN(outcome->integers[i].bit, 32);
    if (outcome->trap == TRAP_TYP_MISMATCH)
      outcome->likenesses[i] = object_likeness(&m->objects, m->integers[i]);
    wide_report(m, i, outcome);
    outcome->reals[i] = (RealState){m->reals[i].value, m->reals[i].bit};
    outcome->pointers[i] = pointer_state(&m->pointers[i]);
  }
}
