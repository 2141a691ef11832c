// Images (app.bin): a program with its sources and names, and the stream that boots it on a core.
// docs/reference/image-format.md defines them.
#pragma once

#include "program/program.h"

// Whether the bytes start like an image, even one that is cut short or was copied as text.
bool image_recognise(GBytes *file);

// The program of an image, not yet verified. `path` is only its name.
Program *image_read(const char *path, GBytes *file, GError **error);

// It has no boot stream, so the program need not fit the core.
GBytes *image_write_for_vm(const Program *program);

// Takes a verified program, and fails if it does not fit the core.
GBytes *image_write(const Program *program, GError **error);
