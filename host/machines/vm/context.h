// What one activity owns. The running context lies in the machine itself, where the interpreter
// reaches it quickly, and every other is parked in one of these.
#pragma once

#include "machines/vm/machine.h"

struct Context {
  IntegerState integers[REGISTER_COUNT];
  Pointer pointers[REGISTER_COUNT];
  Real reals[REGISTER_COUNT];
  mpz_t wide[REGISTER_COUNT];
  GArray *saved_digits;
  Frames frames;
  ParkedObjects objects;
  const Step *step; // where it goes on
};

// With an empty stack and fresh own objects; NULL if there is no room for those.
Context *context_new(Machine *m);
void context_free(Machine *m, Context *context);

// Runs that context, and parks the running one in its place.
void context_exchange(Machine *m, Context *context);
