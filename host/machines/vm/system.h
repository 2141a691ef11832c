// System calls.
#pragma once

#include "machines/vm/machine.h"

// A call starts with m->step after the calling step. One that has to wait longer moves it back, so
// that handlers can run before the call is made again.

// The call of a jump through P2F. It goes on at P30.
bool system_call(Machine *m);

// Traps unless the call in R30 may be made from here.
bool system_allow(Machine *m);

// Hands any call to the services, and lets the time pass that it takes.
bool system_serve(Machine *m, const Call *call, Reply *reply);
