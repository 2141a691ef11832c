#pragma once

#include "front/cc/ir/editor.h"

// Prepares recursive functions to be inlined into themselves, if they then have at most `largest`
// instructions. Returns whether there were any.
bool recursion_unfold(Editor *editor, int largest);
// Whether the function may be called while it is running.
bool recursion_reenters(Value function);
// Whether this call may lead to the function that makes it.
bool recursion_comes_back(Value call);
// Keeps a recursion with no way out from becoming a loop, so that it exhausts the stack.
void recursion_keep_endless(Editor *editor);
// Whether a call through a pointer, or from assembly, may lead to the function.
bool recursion_starts_from_pointer(Value function);
