#pragma once

#include "front/cc/ir/editor.h"

// Prepares recursive functions to be inlined into themselves, if they then have at most `largest`
// instructions. Returns whether there were any.
bool recursion_unfold(Editor *editor, int largest);
// Keeps a recursion with no way out from becoming a loop, so that it exhausts the stack;
// and for size, one that would grow.
void recursion_keep_endless(Editor *editor);
