// Scaled indices become instructions in which no distance can wrap back into its object. None needs
// a branch in a loop: a pointer that strays far loses its mark, and the access traps.
#pragma once

#include "front/cc/graph/graph.h"

// No N_SCALE is left.
void lower_scales(Graph *graph, bool has_variables_in_frame);
