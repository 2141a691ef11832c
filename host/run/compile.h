// A C file as a program to run. osecpu-cc does the work, so that nothing else needs LLVM.
#pragma once

#include "assemble/assemble.h"

// The image, compiled at -O2. Only the folders and definitions of `options` count.
GBytes *compile_c(const char *path, const AssembleOptions *options, GError **error);
