// The debugger's front end for editors: a server of the Debug Adapter Protocol. It has one thread,
// which reads requests while the program is paused, and looks for them now and then while it runs.
#pragma once

#include "tools/run/machine.h"

// Serves one client on two descriptors. `messages` is a file that has this process's standard
// error, or -1. False if the client broke the protocol.
bool adapter_serve(int input, int output, int messages, const Machine *simulator);
