// Making an object is slow, so a recursion takes its locals from a reserve while that lasts.
#pragma once

#include "front/cc/passes/locals/objects.h"

// For locals whose every access is proved to stay inside them: one object is cut into pieces.
void reserve_from_arena(Editor *editor, const Made *made);

// For others: a few objects of each size, with no more bytes and objects in all than these.
void reserve_from_pools(Editor *editor, const GPtrArray *all_made, int64_t bytes, int64_t objects);
