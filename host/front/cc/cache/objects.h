// Spares clang a source that it has compiled before.
#pragma once

#include "base/error.h"

// Does what clang_run() does with -c.
GBytes *compile_unless_cached(const char *source, char *const *options, GPtrArray *paths_read,
                              GString *messages, GError **error);
