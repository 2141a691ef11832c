// The 64-bit product of two words takes one multiplication. LLVM does not know that, and would
// factor sums of them into products of 64-bit numbers, which take three.
#pragma once

#include "front/cc/ir/editor.h"

// Makes each a call that LLVM can move, share and drop, but not look into.
void products_hide(Editor *editor);
void products_show(Editor *editor);
bool is_hidden_product(Value in);
