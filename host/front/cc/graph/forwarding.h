// Drops the loads and stores that their neighbours make needless, but never an address's first
// check.
#pragma once

#include "front/cc/graph/graph.h"

// With `keeps_stores`, a trap finds memory as the source left it, so that a program can go on.
void forward_accesses(Graph *graph, bool keeps_stores);
