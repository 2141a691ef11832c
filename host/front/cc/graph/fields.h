// The shifter rotates and masks in one word. This finds the pairs of operations that it replaces.
#pragma once

#include "front/cc/graph/graph.h"

void fuse_fields(Graph *graph);
