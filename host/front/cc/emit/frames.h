// Where a function's frame base is lowered. A call that would spoil the frame or the return address
// needs that, and one pair of moves can serve many calls.
#pragma once

#include "front/cc/emit/live_ranges.h"

int stacked_bytes(const Node *call);
bool needs_frame(const Allocation *allocation, const Node *node);

// For each block, whether the base stays lowered throughout. Control leaves such blocks for others
// only by N_JUMP, and enters only at one that dominates the rest.
bool *find_framed_blocks(const Allocation *allocation);
