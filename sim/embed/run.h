// One program's run inside the library. The tools' own code does the work, on a coroutine, so that
// it can be paused at any cycle.
#pragma once

#include "machines/bench/setup.h"
#include "machines/services/console.h"
#include "machines/services/services.h"
#include "sim/embed/coroutine.h"
#include "sim/embed/osecpu_sim.h"
#include "sim/embed/wiring.h"

typedef struct {
  unsigned pins, pulled_up;
  OsecpuPart *react;
  void *context;
} OwnPart;

typedef struct {
  OsecpuModel model;
  uint32_t seed;
  char **arguments, *waves;
  OsecpuBus *bus;
  void *bus_context;
  BenchOptions bench; // a run uses these two only as it is made
  GArray *parts;
} RunSettings;

typedef struct {
  GString *bytes;
  size_t taken;
} Queue;

typedef struct {
  uint32_t address, lanes, data;
  bool writes, fails;
} Transfer;

typedef struct {
  Wiring wiring; // first, so that a Wiring * is a Run *
  Embedder embedder;
  RunSettings settings;
  Coroutine *coroutine;
  Program *program; // NULL for a board with an empty flash
  Services *services;

  OsecpuStatus status;
  bool has_started, input_has_ended;
  volatile sig_atomic_t is_stopping;
  uint64_t origin;         // the simulator's cycle at which `time` was 0
  uint64_t time, pause_at; // in cycles
  Queue input, output, errors;
  Transfer transfer;
  void (*errand)(void *); // a call of the user's code, for which the coroutine waits; or NULL
  void *errand_argument;

  Outcome outcome;
  GError *error;
} Run;

// Takes the program, and runs up to its first instruction.
Run *run_new(const RunSettings *settings, Program *program, Coroutine *coroutine,
             PanelInputs inputs);
void run_free(Run *run);

void run_for(Run *run, uint64_t cycles);
void run_stop(Run *run);

static inline bool run_has_ended(const Run *run) {
  return run->status >= OSECPU_EXITED;
}

size_t queue_take(Queue *queue, void *bytes, size_t room);
