// Some of LLVM's passes go round all of a function's loops, or all the ways into a block, for each
// instruction. They are kept from a function in which that would take seconds.
#pragma once

#include "front/cc/ir/llvm.h"

bool is_tangled(Value function);
