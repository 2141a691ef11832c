// An osecpu-sim whose core is a board's bitstream, reached only through its pins.
#include "Vchip.h"
#include "sim/harness/running.hpp"

const char simulator_model[] = "bitstream";

// The chip holds itself in reset at first, and a host would have to wait for it too.
Simulator *simulator_new(const SimulatorOptions *options) {
  constexpr int RESET_CYCLES = 1 << 16;
  SimulatorOptions on_pins = *options;
  on_pins.uses_pins = true;
  auto around = surroundings_of(options->panel);
  around->program_starts(0); // the pins do not show when it does
  auto *simulator = new Running<Vchip>(on_pins, around);
  uint8_t byte;
  while (simulator->cycles < RESET_CYCLES + 100)
    simulator->run(100, &byte, 1);
  return simulator;
}
