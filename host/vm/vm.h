// The reference interpreter. It shares no arithmetic or checks with the translator or the runtime.
#pragma once

#include "services/services.h"
#include <stdio.h>

// Bytes of host memory. An element takes 1, 2 or 4 bytes, and one more for its "defined" mark.
enum { VM_HEAP_LIMIT = 1 << 30, VM_STACK_LIMIT = 64 << 20 };

// Runs a verified program to its end. `trace` gets a line for each instruction, and may be NULL.
void vm_run(const Program *program, Services *services, FILE *trace, Outcome *outcome);
