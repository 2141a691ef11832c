// Whole-file input and output.
#pragma once

#include "base/error.h"

// Reads a file, pipe or device of at most `limit` bytes. A NUL follows the returned bytes.
GBytes *file_read(const char *path, size_t limit, GError **error);

// Replaces a file atomically, so that a failure leaves the old one. A device or pipe, such as
// /dev/stdout, is written in place.
bool file_write(const char *path, const void *bytes, size_t size, GError **error);

// Finds a missing or closed folder before any of several files is written.
bool file_check_writable(const char *path, GError **error);

// As file_write(), but "-" is standard output.
bool file_write_output(const char *path, const void *bytes, size_t size, GError **error);

// Writes to standard output.
bool file_print(const void *bytes, size_t size, GError **error);

// Whether both name one regular file. Either may be NULL.
bool file_is_same(const char *first, const char *second);

// A file or folder that ships with the tools, under share/osecpu beside their bin folder.
char *file_shipped(const char *name);

// Another of the tools.
char *file_tool(const char *name);
