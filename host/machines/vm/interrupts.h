// Handlers.
#pragma once

#include "machines/vm/machine.h"

// Gives the handlers their registers and own objects. False if there is no room.
bool interrupts_start(Machine *m);
void interrupts_clear(Machine *m);

// The service HANDLE.
bool interrupts_handle(Machine *m);

// Enters the source's handler, if it has one, and returns from it.
void interrupts_take(Machine *m, int source);
bool interrupts_return(Machine *m);
