// What is done to a whole program in LLVM's IR. docs/c-compiler.md gives the reasons.
#pragma once

#include "cc/ir/llvm.h"

// guard.c: keeps the optimiser from removing an access that might trap.

// Hides locals that are not used plainly, and makes every access not proved safe volatile.
void guard_all(Editor *editor);
// Lifts the guards that have become needless.
void guard_review(Editor *editor);
// Lets loads be shared and hoisted, but not removed.
void guard_loosen(Editor *editor);
void guard_remove(Editor *editor);

// locals.c: gives locals their own objects.

// Unless the source asks for more.
void locals_align_to_words(Editor *editor);
void locals_copy_by_value(Editor *editor);
// Those that may outlive their function, or have no fixed size.
void locals_place_escaping(Editor *editor);
// Replaces the variable arguments of each call by a pointer to them.
void locals_pack_arguments(Editor *editor);
// All others that cannot lie in the frame.
void locals_place_rest(Editor *editor);

// devices.c: sends the accesses that may be of a device through the runtime.
void devices_route_accesses(Editor *editor);

// lower.c: rewrites what selection has no rule for, partly as calls of the library's helpers.
void lower_operations(Editor *editor);

// recursion.c
// Prepares small recursive functions to be inlined into themselves. Returns whether there were any.
bool recursion_unfold(Editor *editor);
// Whether the function may be called while it is running.
bool recursion_reenters(Value function);
// Keeps a recursion with no way out from becoming a loop, so that it exhausts the stack.
void recursion_keep_endless(Editor *editor);

// optimise.c: all of the above, with LLVM's passes between them.
void optimise(LLVMModuleRef module, bool for_size);
