// What is done to a whole program in LLVM's IR. docs/internals/c-compiler.md gives the reasons.
#pragma once

#include "front/cc/ir/llvm.h"
#include "front/cc/ir/traits.h"

// Must come before any module is made.
void optimise_set_up(void);

// Adds the checks that need the source's own expressions. It comes before the library is linked,
// since some of them call that.
void check_source(LLVMModuleRef module);

bool optimise(LLVMModuleRef module, Traits traits, GError **error);
