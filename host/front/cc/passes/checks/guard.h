// Guards keep the optimiser from removing an access that might trap.
#pragma once

#include "front/cc/ir/editor.h"

// Forgets which functions the source calls `pure` or `const`.
void guard_pure_calls(Editor *editor);
// Hides locals that are not used plainly, and makes every access not proved safe volatile.
void guard_all(Editor *editor);
// Keeps a local in memory until the next review. The result of a hiding call stands for it.
Value guard_hide(Editor *editor, Value local);
Value guard_hide_before(Editor *editor, Value local, Value place); // for one with no block
bool guard_is_hiding(Value value);
// Lifts the guards that have become needless.
void guard_review(Editor *editor);
// Lets loads be shared and hoisted, but not removed.
void guard_loosen(Editor *editor);
void guard_remove(Editor *editor);
