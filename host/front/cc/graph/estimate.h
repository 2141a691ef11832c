// Guesses which way branches go, from the shape of the code, and so how often blocks run.
#pragma once

#include "front/cc/graph/graph.h"

// After flow_analyse().
void estimate_frequencies(Graph *graph);

// That a block goes on to its successor with that index.
double edge_probability(const Block *from, int index);
