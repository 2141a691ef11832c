// The objects that labels name, and those of them that each thread has a copy of.
#pragma once

#include "machines/vm/objects.h"

// Each returns false if they do not fit. The first makes all but the own objects of other
// compartments than main, and the second those of one, unless the running activity has them.
bool globals_load(Objects *objects, const int *step_from);
bool globals_make_own(Objects *objects, int compartment);

// Frees the running activity's own objects.
void globals_free_own(Objects *objects);

// Frees all that the compartment has made or can change, and makes its globals afresh.
void globals_restart(Objects *objects, int compartment);
