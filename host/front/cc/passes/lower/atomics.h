#pragma once

#include "front/cc/ir/editor.h"

// Makes C11's atomic operations hold against handlers and threads. Without those, LLVM's own
// lowering to plain accesses is right.
void atomics_lower(Editor *editor);
