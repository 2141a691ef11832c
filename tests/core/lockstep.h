// Runs seeded programs of arbitrary native words on the core and on the model, word by word.
#pragma once

#include "tests/core/model.h"

enum { FARTHEST_PRODUCER = 4 };

typedef struct {
  uint64_t programs, words, overruled, traps[CAUSES];
  uint64_t interrupted[DEEDS], bus[ROUTE_WISHBONE + 1][2][16]; // by route, direction and lanes
  uint64_t pairs[PRODUCERS][DEEDS][2][FARTHEST_PRODUCER];      // by operand and distance
} WordTally;

// Fills the memories of a model that has just been reset. Returns the address where it ends.
int invent_program(uint32_t seed, Model *start);

// NULL if they agree. Otherwise the seed, the last words, and what each did.
char *compare_with_model(bool has_tags, uint32_t seed, WordTally *tally);
