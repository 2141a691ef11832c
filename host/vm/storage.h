// The instructions of the heap and the stack.
#pragma once

#include "vm/machine.h"

bool storage_allocate(Machine *m, const Instruction *in); // MALLOC and TALLOC
bool storage_free(Machine *m, const Instruction *in);     // MFREE and TFREE
bool storage_enter(Machine *m, const Instruction *in);
bool storage_leave(Machine *m, const Instruction *in);
