// What loads and stores may do to one another.
#pragma once

#include "front/cc/graph/graph.h"

// `a` comes first. False unless both are accesses.
bool may_overlap(const Node *a, const Node *b);
bool have_same_bytes(const Node *a, const Node *b);
