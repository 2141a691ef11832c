// The tree of variables: what lies in a scope, a structure or an array, or behind a pointer.
#pragma once

#include "tools/dap/node.h"

// How many children a value has, if they are numbered; else 0.
int64_t children_indexed(const Debuggee *d, const Value *value);
bool children_exist(const Debuggee *d, const Value *value);

// Nodes: so many at most, from the one numbered `first`.
GArray *children_of(const Session *s, const Node *parent, int64_t first, int64_t most);
