// Calls that may lead into another compartment, which must get nothing but its arguments.
#pragma once

#include "front/cc/ir/editor.h"

// A function with more words of arguments than can cross is entered through one of this name.
#define WIDE_ENTRY ".entry"

// A structure that is passed or returned through a pointer travels in an object of its own.
void crossings_copy_structures(Editor *editor);

// Arguments that do not fit the registers travel in one too. Variable ones must be packed.
void crossings_pack_wide_calls(Editor *editor);
