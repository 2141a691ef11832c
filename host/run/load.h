// Turns whatever file the user named into a verified program.
#pragma once

#include "assemble/assemble.h"

typedef struct {
  Program *program;   // NULL on failure
  const char *format; // what the file was, in words
} LoadedFile;

LoadedFile load_file(const char *path, const AssembleOptions *options, GError **error);
