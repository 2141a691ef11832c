// The system call that reaches a part of the flash. See docs/guide/storage.md.
#pragma once

#include "machines/vm/machine.h"

// Whether that is the call in R30, of a program that names some part.
bool flash_is_called(const Machine *m);

// For P31 and P32; and for the pointers of the word instructions.
bool flash_serve_arrays(Machine *m);
bool flash_serve_objects(Machine *m);
