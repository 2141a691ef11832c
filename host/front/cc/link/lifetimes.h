// Lets the C library start, restart and end the other compartments.
#pragma once

#include "front/cc/link/compartment.h"

// Defines the table of all compartments. The others' constructors must be gathered.
void lifetimes_define_table(Compartment *compartment, const GPtrArray *compartments);

// Gives the first compartment a constructor and a destructor for each other that needs them. Those
// must have their libraries.
void lifetimes_add_to_first(const GPtrArray *compartments);
