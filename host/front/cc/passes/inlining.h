// Where LLVM would inline too much.
#pragma once

#include "front/cc/ir/editor.h"

void inlining_restrain(const Editor *editor);
