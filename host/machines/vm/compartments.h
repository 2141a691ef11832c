// What a compartment may do and has used, and its restart.
#pragma once

#include "machines/vm/machine.h"

// Reads their grants, and makes their arrays. Call it once the steps are made.
void compartments_start(Machine *m, const int *step_from);

// Each of these traps if the running compartment may not.
bool compartments_allow_call(Machine *m, CallNumber number);
bool compartments_allow_managing(Machine *m, uint32_t other);

// Traps if the compartment's quota has not so much left.
bool compartments_afford(Machine *m, int compartment, Charge more);

// The services RESTART and USAGE.
bool compartments_restart(Machine *m);
bool compartments_usage(Machine *m);
