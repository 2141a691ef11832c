// Runs clang, which parses C and leaves all optimisation to link time.
#pragma once

#include "base/error.h"

// `action` is clang's -c for bitcode, or -E or -fsyntax-only. The source "-" is standard input.
// `options` ends with NULL. `paths_read` gets a copy of the path of each of the user's headers.
// `messages` gets clang's diagnostics, and a failure that they explain is an ERROR_REPORTED.
GBytes *clang_run(const char *source, const char *action, char *const *options,
                  GPtrArray *paths_read, GString *messages, GError **error);

// Whether the diagnostics have them, unless an option says.
bool clang_has_colours(void);

// The options with which any clang sees a source as this one does.
GStrv clang_editor_options(void);
