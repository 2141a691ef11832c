// Optimisation from a profile of osecpu-sim. A source line's *heat* is how often it ran.
#pragma once

#include "front/cc/ir/llvm.h"

typedef GHashTable Heat;

// From the text of a callgrind file.
Heat *heat_read(const char *path, GBytes *text, GError **error);

// Weighs the branches and, if the module is large, has the functions that never ran compiled for
// size. Returns whether any function did run.
bool heat_apply(Heat *heat, LLVMModuleRef module);
