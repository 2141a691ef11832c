// Runs clang, which parses C and leaves all optimisation to link time.
#pragma once

#include "base/error.h"

// `action` is clang's -c for bitcode or -E for text. `options` ends with NULL. clang prints its own
// diagnostics, so a failure of its gives an error with an empty message.
GBytes *clang_run(const char *source, const char *action, char *const *options, GError **error);
