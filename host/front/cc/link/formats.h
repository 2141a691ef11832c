// Which conversions of printf and scanf a program can ask for.
#pragma once

#include "front/cc/ir/llvm.h"

// Defines the constants by which the library drops the conversions that no format can
// ask for. It comes before the library is added.
void formats_define_needs(LLVMModuleRef module, bool has_assembly, bool gets_reals);

// Whether any call may pass a double as a variable argument.
bool formats_pass_reals(LLVMModuleRef module);
