// Runs a program on the simulated core, with the same protocol as on a board.
#pragma once

#include "machines/cable/session.h"
#include "sim/cable.h"

typedef struct {
  int seed; // of what the chip holds at power-on; not 0
  const char *waves;
  bool waves_are_fst;
  int *waves_errno; // as in SimulatorOptions; if NULL, rtl_run() reports the failure
  Panel *panel;     // or NULL
  GBytes *flash;    // or NULL
  const double *flash_disturbed_at; // as in SimulatorOptions
  const CableOptions *cable;        // in front of the pins; NULL to hand over whole bytes
  CableFigures *figures;            // of that cable, from rtl_run(); or NULL
  struct Wiring *wiring;            // as in SimulatorOptions
  void (*on_retire)(void *context, const Retirement *); // sees the runtime's words too; or NULL
  void *context;
} RtlOptions;

// Whether a file of that name, which may be NULL, should get its waves as FST.
bool rtl_names_fst(const char *path);

// Powers a board up. `more` has the options that RtlOptions lacks.
Simulator *rtl_start(const RtlOptions *options, SimulatorOptions more, GError **error);

// Whether the program names one of those that sim.mk leaves out of the bare model.
bool needs_optional_devices(const Program *program);

bool rtl_run(const RtlOptions *options, const Program *program, const Rom *rom, Services *services,
             Outcome *outcome, GError **error);
