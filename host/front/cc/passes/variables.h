// Keeps what the debugger needs of a program that has -g.
#pragma once

#include "front/cc/ir/editor.h"

// Must come after the first guards, and before any local goes to a register.
void variables_prepare(Editor *editor);
// Must come whenever stores have lost their guards.
void variables_note_stores(Editor *editor);
// Between these two, LLVM leaves alone the globals that code at -O0 uses.
GPtrArray *variables_hold_globals(Editor *editor);
void variables_release_globals(GPtrArray *held);
// Must come once the locals have their places.
void variables_keep_addresses(Editor *editor);
// A shadow is a copy of a variable that only the debugger reads. The stores to a scalar that stays
// in memory count as a shadow's too, since its address is never taken.
bool variables_is_shadow(Value local);
bool variables_is_shadow_store(Value in);
// Gives up the shadows that would take a value which is about to go.
void variables_forget_value(Value value);
