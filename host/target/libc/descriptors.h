// Descriptors and names as the host knows them. These set errno and give -1 on failure. The library
// never calls POSIX's names, which a program may have taken for something else.
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

// The console, which a program may replace.
ssize_t _read(int descriptor, void *bytes, size_t size);
ssize_t _write(int descriptor, const void *bytes, size_t size);

// The last _read() gave a byte straight from a terminal. If that ended a line as a carriage return,
// a line feed that follows is dropped.
extern bool __is_typed, __follows_return;

int __open(const char *name, int flags), __close(int descriptor);
ssize_t __read(int descriptor, void *bytes, size_t size);
ssize_t __write(int descriptor, const void *bytes, size_t size);
off_t __seek(int descriptor, off_t offset, int origin);
