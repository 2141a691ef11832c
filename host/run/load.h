// Turns whatever file the user named into a verified program.
#pragma once

#include "run/options.h"

// The assembler's warnings are appended to `warnings`, ready to print.
Program *load_program(const RunOptions *options, GString *warnings, GError **error);
