// Tells the C library who may share its state, so that a program pays only for the guards that it
// needs. See the library's parts.h.
#pragma once

#include "front/cc/ir/traits.h"
#include "front/cc/link/compartment.h"

// These take compartments that have their libraries already.
Traits sharing_traits(const GPtrArray *compartments);
void sharing_define(const GPtrArray *compartments, Traits traits);
void sharing_define_traits(Module *module, Traits traits);

// Whether any code stores to the variable.
bool sharing_is_set(Module *module, const char *name);
