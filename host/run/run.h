// One run of a program, from its file to the exit status, on any machine.
#pragma once

#include "run/options.h"

enum { EXIT_NOT_RUN = 125, EXIT_TRAP = 134 };

// Runs a verified program and fills in the outcome. It returns false if the machine itself fails.
// The outcome's status is REJECTED on entry, and should stay so if the program never starts.
typedef bool RunMachine(void *context, const Program *program, Services *services, Outcome *outcome,
                        GError **error);

// Loads and runs the program, prints any error or trap, writes the frame and the report, and
// returns the exit status. It takes over SIGINT, SIGTERM, SIGHUP and SIGPIPE, so call it from main.
int run_program(const RunOptions *options, RunMachine *machine, void *context);
