#pragma once

#include "front/cc/emit/emitter.h"

static inline Body *body_of(const GArray *bodies, const Block *block) {
  return &g_array_index(bodies, Body, block->order);
}

// Puts the blocks in the order that needs the fewest jumps, and appends them to the listing.
void lay_out(Listing *listing, Graph *graph, const GArray *bodies);

// Where control goes on, past any empty blocks.
Block *landing(const GArray *bodies, Block *block);
