// A linker's rules for archives: a member is taken only if it defines a name that is needed by
// then.
#pragma once

#include "front/cc/driver/request.h"

typedef struct {
  Linker *linker;
  GPtrArray *paths_read;
  GArray *candidates; // the members of all archives so far
  int group;          // the first candidate of the open group, or -1
} Libraries;

Libraries libraries_new(Linker *linker, GPtrArray *paths_read);
void libraries_clear(Libraries *libraries);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Libraries, libraries_clear)

bool libraries_add(Libraries *libraries, const char *path, GBytes *archive, const Input *input,
                   GError **error);

// The archives of a group are searched again and again, until they have nothing more to give.
void libraries_start_group(Libraries *libraries);
bool libraries_end_group(Libraries *libraries, GError **error);

// Searches all archives for what is still missing, so that a wrong order is no error.
bool libraries_finish(Libraries *libraries, GError **error);
