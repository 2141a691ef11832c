// A context is a call that the runtime knows of: a thread's first function, a TRY, or a call into
// another compartment. Each of these functions leaves in m->step where the program goes on.
#pragma once

#include "machines/vm/machine.h"

typedef struct {
  const Step *code;
  int compartment, results;
} Function;

// What a code pointer or, in a program with compartments, an entry stands for. It may trap.
bool contexts_find_function(Machine *m, IntegerState pointer, Function *function);

// WINVOKE, and the service TRY.
bool contexts_invoke(Machine *m, const Step *step);
bool contexts_try(Machine *m, const Step *step);

// Ends the innermost context, or the thread if that is its first.
bool contexts_return(Machine *m);

// The trap with which the thread's innermost context must end before it runs on, or TRAP_NONE.
Trap contexts_doom(const Machine *m, const Thread *thread);

// After a trap at the step. True if the program goes on; else *step is where it ended.
bool contexts_catch(Machine *m, const Step **step);

// Zeroes every register but so many from R30 up.
void contexts_clear_registers(Machine *m, int kept);
