// Runs a program on the core alone, many times as quickly as rtl_run(). The loader, the runtime and
// the wire protocol are the real ones, but code and data go straight into the memories. The
// built-in devices are plain memory, and interrupts come at random cycles, whatever those say.
#pragma once

#include "machines/cable/session.h"
#include "tests/core/bench.h"

typedef struct {
  int calm;                // the mean number of cycles from one handler's end to the next interrupt
  int left[NO_SOURCE + 1]; // how many each source may still give
  uint64_t taken;
} Storm;

typedef struct {
  bool lacks_tags;
  uint32_t seed;
  Storm *storm;                                   // or NULL
  void (*watch)(void *context, const Observed *); // each cycle; or NULL
  void *context;
} Preloading;

bool run_preloaded(const Preloading *how, const Program *program, const Rom *rom,
                   Services *services, Outcome *outcome, GError **error);
