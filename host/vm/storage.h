// The instructions of the heap and the stack.
#pragma once

#include "vm/machine.h"

bool storage_allocate(Machine *m, const Instruction *in); // MALLOC and TALLOC
bool storage_free(Machine *m, const Instruction *in);     // MFREE and TFREE
bool storage_enter(Machine *m, const Instruction *in);
bool storage_leave(Machine *m, const Instruction *in);

// PUSH and PPUSH, and POP and PPOP.
bool storage_push(Machine *m, const Instruction *in);
bool storage_push_value(Machine *m, const Instruction *in, Pointer value);
bool storage_pop(Machine *m, const Instruction *in);

// Fills in the outcome's callers, from the frames on the stack.
void storage_find_callers(Machine *m);
