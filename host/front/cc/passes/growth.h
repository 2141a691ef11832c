// Spends spare code memory on speed: inlines calls and unrolls whole loops, beyond what LLVM does
// by itself, where that saves the most cycles for each word.
#pragma once

#include "front/cc/ir/editor.h"

// How many instructions the module may gain, and still fit the core with room to spare.
int growth_budget(const Editor *editor);

// Whether the module has grown, and a program of so many instructions may be too large for that.
bool growth_may_not_fit(LLVMModuleRef module, int instructions);

// Marks calls and loops for LLVM's passes, and takes their cost from the budget. Returns the set of
// the functions that will change.
GHashTable *growth_choose(const Editor *editor, int *budget);
