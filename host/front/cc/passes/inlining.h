// A program that is far larger than the chip is slow unless the code that it keeps using fits
// there. So outside loops it inlines only small functions, and those that have few callers.
#pragma once

#include "front/cc/ir/editor.h"

void inlining_restrain(const Editor *editor);
