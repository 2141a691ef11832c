// From the compartments' files to a listing.
#pragma once

#include "front/cc/link/compartment.h"

// The first compartment has main(). Each keeps the module that it was compiled from.
bool compile_program(Listing *listing, Bitcode *bitcode, const GPtrArray *compartments,
                     bool for_size, bool is_frugal, GError **error);

// See link/part.h.
bool compile_part(Listing *listing, Compartment *compartment, GError **error);
