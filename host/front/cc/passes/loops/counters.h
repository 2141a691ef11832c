#pragma once

#include "front/cc/ir/editor.h"

// Gives a word to each 64-bit counter of a loop that needs no more.
void counters_narrow(Editor *editor);
