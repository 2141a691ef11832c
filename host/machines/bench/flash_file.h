// Keeps a flash in a file, byte for byte from address 0. What lies beyond the file's end is erased.
#pragma once

#include "base/error.h"
#include "machines/bench/flash.h"

typedef struct FlashFile FlashFile;

// Makes the file if there is none. Each change is written at once, so that a kill loses nothing.
FlashFile *flash_file_open(Flash *flash, const char *path, GError **error);

// False if any write has failed. `file` may be NULL.
bool flash_file_close(FlashFile *file, GError **error);
