// How a source file is to be read.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Any member may be NULL. The lists end with NULL.
typedef struct {
  char **include_folders;
  char **defines;        // "NAME" or "NAME=VALUE"
  GString *warnings;     // whole lines are appended, ready to print
  bool is_part;          // to be linked with C, so a named label may stay undefined
  GPtrArray *paths_read; // gets a copy of the path of the source and of each include
  bool is_debugged;      // C is compiled for the debugger
  bool is_for_vm;        // so C need not fit the core
} AssembleOptions;
