// Runs LLVM's own passes, which are named as for `opt -passes`.
#pragma once

#include "front/cc/ir/llvm.h"

// They skip the functions that were compiled at -O0.
void run_passes(LLVMModuleRef module, const char *passes);
void run_at_every_level(LLVMModuleRef module, const char *passes);

// For the passes whose time grows faster than a function: see loops/tangle.h. They also skip what
// is not in the set `chosen`, unless that is NULL.
void run_unless_tangled(LLVMModuleRef module, GHashTable *chosen, const char *passes);
bool has_tangled_function(LLVMModuleRef module);
