// For size: where two blocks end alike, they share their end.
#pragma once

#include "front/cc/emit/emitter.h"

// It may add blocks, each with its Body.
void merge_tails(Graph *graph, GArray *bodies);
