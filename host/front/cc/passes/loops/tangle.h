// Some of LLVM's passes go round all of a function's loops, or all the ways into a block, for each
// instruction. They are kept from a function in which that would take seconds.
#pragma once

#include "front/cc/ir/editor.h"

bool is_tangled(Value function);

// Takes the blocks that only jump out of tangled functions. Once there are phis, each such block
// would cost LLVM a search of them all.
void tangle_drop_empty_blocks(Editor *editor);
