// Where values are, and moves between those locations.
#pragma once

#include "front/cc/emit/emitter.h"

typedef struct {
  Location to, from;
} Move;

static inline Location in_register(int reg) {
  return (Location){.reg = reg};
}

static inline Location in_frame(int offset) {
  return (Location){NO_REGISTER, .offset = offset};
}

void emit_line(Emitter *e, Instruction instruction);
// Where a value is written, and where it can be read now.
Location home_of(const Emitter *e, const Node *node);
Location location_of(const Emitter *e, const Node *node);
void emit_reloads(Emitter *e, Registers wanted);
void emit_move(Emitter *e, Location to, Location from);

// As if all at once.
void emit_moves(Emitter *e, Move *moves, int count);

// A register that happens to hold what is in the frame, or what a recipe makes; or NO_REGISTER.
int copy_of(const Emitter *e, Location location);
void forget_copies(Emitter *e, Registers changed);
// At the start of a block, from its dominator.
void inherit_copies(Emitter *e, const Block *block, const Body *above);
