// The registers and stacks of a thread, or of the handlers. Those that run lie in the machine
// itself, where the interpreter reaches them quickly, and all others are parked in one of these.
#pragma once

#include "machines/vm/machine.h"

struct Activity {
  IntegerState integers[REGISTER_COUNT];
  Pointer pointers[REGISTER_COUNT];
  Real reals[REGISTER_COUNT];
  mpz_t wide[REGISTER_COUNT];
  GArray *saved_digits;
  Frames frames;
  ParkedObjects objects;
  const Step *step; // where it goes on
};

// With an empty stack, and the compartment's own objects; NULL if there is no room for those.
Activity *activity_new(Machine *m, int compartment, uint32_t stack_bytes);
void activity_free(Machine *m, Activity *activity);

// Runs that activity, and parks the running one in its place.
void activity_exchange(Machine *m, Activity *activity);
