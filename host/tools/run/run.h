// One run of a program, from its file to the exit status, on any machine.
#pragma once

#include "machines/services/console.h"
#include "tools/debug/debugger.h"
#include "tools/run/machine.h"
#include "tools/run/options.h"

enum { EXIT_NOT_RUN = 125, EXIT_TRAP = 134 };

// It has the program's standard streams, and the debugger's pauses.
typedef struct FrontEnd FrontEnd;
struct FrontEnd {
  Embedder embedder; // first, so that an Embedder * is a FrontEnd *
  void (*attach)(FrontEnd *, Debugger *, Services *); // they last for the run; no debugger is NULL
};

// Stops the run, as a signal does.
void run_interrupt(void);

// Loads and runs the program, prints any error or trap, writes the frame and the report, and
// returns the exit status. It takes over SIGINT, SIGTERM, SIGHUP and SIGPIPE, so call it from main.
int run_program(const RunOptions *options, const Machine *machine);
