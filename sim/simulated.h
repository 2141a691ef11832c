// A model of the core as a Machine: this program's simulator_model, with or without a host.
#pragma once

#include "machines/bench/setup.h"
#include "sim/machine.h"
#include "tools/run/machine.h"

typedef struct {
  Machine machine;           // first, so that a Machine * is a SimulatedMachine *
  RtlOptions options;        // the waves have the user's name here, and the panel is not yet known
  const BenchOptions *bench; // for when it serves as a board
  bool stands_alone;
  bool shows_figures; // of a cable
} SimulatedMachine;

// Fills in the first member from the others.
const Machine *simulated_machine(SimulatedMachine *simulated);

// Serves as a board for osecpu-load, as board_serve() does.
bool simulated_serve(const SimulatedMachine *simulated, const char *path, GError **error);
