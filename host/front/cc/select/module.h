// Instruction selection: from LLVM's IR to graphs, and from its globals to objects.
#pragma once

#include "front/cc/emit/foreign.h"
#include "front/cc/ir/llvm.h"
#include "front/cc/ir/traits.h"

// Appends the whole module to the listing. The program starts at the function `start`, unless that
// is NULL.
bool select_module(LLVMModuleRef module, const char *start, Foreign *foreign, Traits traits,
                   GError **error);
