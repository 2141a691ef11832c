// A guest is a whole program of bytecode, which C runs as the function of its compartment's name.
#pragma once

#include "front/cc/link/compartment.h"

// Appends the guest's code and its entry.
void guest_append(Listing *listing, const Compartment *compartment);
