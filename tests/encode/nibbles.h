// Files written as hexadecimal nibbles, and what reading them gives.
#pragma once

#include <glib.h>

// The signature and these nibbles. Spaces are ignored, and a 0 evens an odd count.
GBytes *file_of_nibbles(const char *nibbles);

// The listing of a file, on one line; or the error from reading or verifying it.
char *read_as_text(GBytes *file);

typedef struct {
  const char *nibbles;
  const char *expected; // a glob pattern for the whole text
} FileCase;

// Prints each case that fails, and returns how many did.
int failing_cases(const FileCase *cases, size_t count);
