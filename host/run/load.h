// Turns whatever file the user named into a verified program.
#pragma once

#include "run/options.h"

Program *load_program(const RunOptions *options, GError **error);
