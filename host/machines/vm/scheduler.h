// What runs next: a handler, a thread, or nothing while time passes.
#pragma once

#include "machines/vm/machine.h"

// Gives the services and the devices their turn, and returns when there is something to execute,
// at m->step. False if the run ends instead, or that step traps before it starts.
bool scheduler_attend(Machine *m);
