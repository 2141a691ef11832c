// One function while its instructions are selected.
#pragma once

#include "front/cc/select/unit.h"

enum { MOST_WORDS = 16 };

// A value, lowest word first. The bits of the top word beyond its type may be anything.
typedef struct {
  int count;
  Node *word[MOST_WORDS];
} Words;

typedef struct Bindings Bindings;
typedef struct Selector Selector;

struct Selector {
  Unit *unit;
  Graph *graph;
  Value function, instruction;
  Symbol *symbol;
  GHashTable *values; // Words
  GHashTable *blocks; // Block
  GHashTable *locals; // frame offsets
  GHashTable *scopes; // numbers, by the location that they were inlined at
  GHashTable *edges;  // what the phis take, by the two blocks
  Node *variable_arguments;
  Bindings *bindings; // NULL without -g
  // A constant expression is selected where it is used, as if it were an instruction.
  Words (*select_expression)(Selector *s, Value expression);
};
