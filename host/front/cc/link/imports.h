// Finds, for each name that a compartment and its C library lack, the compartment that has it. Only
// the functions that another can reach become entries.
#pragma once

#include "front/cc/link/compartment.h"

// Declares a function of the owner's in the importer, by a name that no source can have.
Value imports_declare(Compartment *importer, Compartment *owner, const char *name);

// The first compartment starts at its function `start`.
bool imports_resolve(const GPtrArray *compartments, const char *start, GError **error);
