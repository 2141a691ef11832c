// Which functions are interrupt handlers, and what they call.
#pragma once

#include "front/cc/ir/llvm.h"

// Fails if a handler plainly calls what it may not; the rest is left to a trap. The library must be
// linked, and nothing inlined yet.
bool handlers_check(LLVMModuleRef module, GError **error);

// Marks each function that may be a handler, or that one may call through a pointer of its type, so
// that it can be kept on the chip.
void handlers_mark(LLVMModuleRef module);
