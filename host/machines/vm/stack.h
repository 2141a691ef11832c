// The vm's stacks, as a backtrace reads them.
#pragma once

#include "machines/outcome/backtrace.h"
#include "machines/vm/storage.h"

typedef struct {
  StackView view;
  GArray *entries; // SavedState, one for each of view.saved
  GArray *saved, *crossings;
} Stack;

// Of the running activity, which stands at that step. It is good until the machine runs on.
Stack vm_stack_read(Machine *m, const Step *step);
void vm_stack_clear(Stack *stack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stack, vm_stack_clear)

// The Callers that led there. It uses the outcome's instruction and integers.
GArray *vm_stack_callers(Machine *m, const Step *step, guint most);

// The instruction of a step, or -1 for the end.
static inline int step_instruction(const Machine *m, const Step *step) {
  return step->source ? (int)(step->source - program_at(m->program, 0)) : -1;
}
