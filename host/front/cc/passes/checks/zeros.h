// Nothing starts with old contents.
#pragma once

#include "front/cc/ir/editor.h"

// clang zeroes a variable at its declaration. This does the rest: temporaries, a missing result, a
// variable whose declaration is jumped over, and the padding of constants.
void zeros_fill(Editor *editor);

// Drops the zeroing of a local that has become an object, which the runtime zeroes. False if it had
// none.
bool zeros_spare(Editor *editor, Value object, int64_t size);
