// What the board's pins are connected to. Times are in cycles since power-on.
#pragma once

#include "sim/simulator.h"
#include <memory>

struct BusCycle {
  bool writes;
  uint32_t address, lanes, data; // the address counts words
  bool fails;
  uint64_t answered_at;
};

struct Surroundings {
  virtual ~Surroundings() = default;
  virtual void program_starts(uint64_t cycle) = 0;
  virtual void show(uint64_t cycle, PanelOutputs outputs) = 0;

  // `due` gets the time at which to ask again.
  virtual PanelInputs inputs(uint64_t cycle, uint64_t *due) = 0;

  // Unless this is so, the Verilog peripherals are on the Wishbone port.
  virtual bool serves_bus() const {
    return false;
  }
  virtual void serve(uint64_t /*cycle*/, BusCycle * /*bus*/) {}
  virtual bool interrupts() const {
    return false;
  }
};

// `panel` may be null.
std::shared_ptr<Surroundings> surroundings_of(Panel *panel);
