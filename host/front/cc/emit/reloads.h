// After a call, a saved value stays in the frame until it is likely to be needed. Meanwhile its
// register is *stale*.
#pragma once

#include "front/cc/emit/live_ranges.h"

// At the start of a block.
typedef struct {
  const LiveRange *holders[ALLOCATABLE]; // of the registers, if they are ever saved
  float need[ALLOCATABLE];               // the chance of a read before the next write or call
  Registers stale;                       // where control joins
} Arrival;

// One for each block.
Arrival *plan_reloads(const Allocation *allocation);

// The registers that are worth reloading before these nodes, which are the rest of a block.
Registers registers_needed(const Allocation *allocation, const Arrival *arrivals,
                           Node *const *nodes);
