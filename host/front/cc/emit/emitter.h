// A function while its code is being written.
#pragma once

#include "front/cc/emit/listing.h"
#include "front/cc/emit/reloads.h"

// Where a value is: in a register, else rematerialised from a recipe, else in the frame.
typedef struct {
  int reg, offset;
  const Node *recipe;
} Location;

// For each register, a recipe or a slot of the frame that it is known to equal; or all zeros.
typedef Location Copies[SCRATCH + 2];

// A block's code, short of the jumps that depend on where it is placed.
typedef struct {
  GArray *lines;
  Instruction branch;
  LineBindings at_end; // of that branch, or of a jump
  bool has_labels;
  int lowered;     // at the end
  Registers stale; // likewise
  Copies copies;
} Body;

typedef struct {
  Listing *listing;
  Allocation *allocation;
  Body *body; // being written
  Origin origin;
  LineBindings bindings; // of the next line
  bool uses_frame;
  const bool *is_framed; // each block
  int lowered;           // how far the frame base is below the function's own
  bool loses_return_address;
  const Arrival *arrivals;
  Registers stale;
  const LiveRange *holders[ALLOCATABLE]; // of those
  Copies copies;
} Emitter;

// The constant of a parity test is always immediate.
static inline void branch_negate(Instruction *branch) {
  *(branch->mode == WORD_PARITY ? &branch->constant : &branch->mode) ^= 1;
}
