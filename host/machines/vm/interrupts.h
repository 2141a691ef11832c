// Handlers, and the time that passes while the program waits.
#pragma once

#include "machines/vm/machine.h"

// Gives the handlers their context, if the program can set any. False if there is no room.
bool interrupts_start(Machine *m);
void interrupts_clear(Machine *m);

// The services HANDLE and WAIT, and a handler's return.
bool interrupts_handle(Machine *m);
bool interrupts_wait(Machine *m);
bool interrupts_return(Machine *m);

// Gives the services and the devices their turn, and returns when there is something to execute:
// m->step, which may then be a handler's.
bool interrupts_attend(Machine *m);
