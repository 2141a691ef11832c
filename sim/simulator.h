// The simulated system, for C. harness/ clocks it; the C files beside this one run programs on it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "machines/bench/panel.h"
#include "machines/outcome/retirement.h"

// "rtl", "systemc" or "bitstream": what this program was linked with.
extern const char simulator_model[];

typedef struct SimulatorOptions {
  bool uses_pins;     // send bits to the UART, rather than bytes to the system behind it
  int seed;           // of what memories and flip-flops hold at power-on; not 0
  const char *waves;  // a file for every signal while a program runs, or NULL
  bool waves_are_fst; // or else VCD
  bool may_be_bare;   // the optional devices may be left out, for speed
  void (*on_retire)(void *context, const Retirement *); // or NULL
  void *context;
  Panel *panel;         // or NULL
  const uint8_t *flash; // a program to store in the flash
  size_t flash_size;
  const double *flash_disturbed_at; // milliseconds after power-on, or NULL
  int *waves_errno; // set if a write of the waves fails, at the latest by simulator_free(); or NULL
  struct Wiring *wiring; // for the embedding library's model alone
} SimulatorOptions;

typedef struct Simulator Simulator;

// NULL if the waves' file cannot be opened.
Simulator *simulator_new(const SimulatorOptions *options);
void simulator_free(Simulator *simulator);

// Queues bytes for the board. They reach it no faster than it could take them from a wire.
void simulator_send(Simulator *simulator, const uint8_t *bytes, size_t size);

// Runs for so many cycles at most, and returns how many bytes the board sent. It returns early when
// there is no more room, or when the board pauses after sending some.
size_t simulator_run(Simulator *simulator, uint64_t cycles, uint8_t *bytes, size_t room);

// Whether the last run ended with the board doing nothing but wait for a byte.
bool simulator_is_idle(const Simulator *simulator);

// Makes the board's clock `skew` times as fast as it should be, as its serial pins show it, and
// sets the rate of whoever is at their other end. These start as 1 and BAUD.
void simulator_tune(Simulator *simulator, double skew, int baud);

// Has the inputs read in the next cycle, though they were not due.
void simulator_reread_inputs(Simulator *simulator);

size_t simulator_unsent(Simulator *simulator);
uint64_t simulator_cycles(const Simulator *simulator);

#ifdef __cplusplus
}
#endif
