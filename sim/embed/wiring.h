// What joins the Verilated core's pins to the library's user.
#pragma once

#include "sim/simulator.h"

typedef struct Wiring Wiring;
struct Wiring {
  Panel *panel;
  bool has_bus, interrupts;
  Simulator *simulator; // while there is one

  void (*program_starts)(Wiring *);

  // Called before the inputs are read. Returns the cycle at which to read them again.
  uint64_t (*reach)(Wiring *);

  // Sets `*fails`, or returns false to leave the access unanswered.
  bool (*transfer)(Wiring *, uint32_t address, unsigned lanes, bool writes, uint32_t *data,
                   bool *fails);
};
