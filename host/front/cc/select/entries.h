// With compartments, a pointer to a function is an entry: the right to call it, which cannot be
// forged.
#pragma once

#include "front/cc/select/unit.h"

// The label that a pointer to a function or a variable points to.
int pointed_label(Unit *unit, Value global);

// Whether another compartment may call it.
bool is_entered(const Unit *unit, Value function);

// After the code: those that pointers need, and those that other compartments name.
void select_entries(Unit *unit);
