// Finds the handlers that plainly call what a handler may not. The rest is left to a trap.
#pragma once

#include "front/cc/ir/llvm.h"

// The library must be linked, and nothing inlined yet.
bool handlers_check(LLVMModuleRef module, GError **error);
