// Every stream is a buffer: the console's, a string, or the whole of a file.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef enum { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERRORS, STREAM_STRING, STREAM_FILE } StreamKind;

typedef struct {
  char *bytes;
  size_t size, room; // a file's room is 0 while it still has the host's read-only copy
} Buffer;

struct __file {
  StreamKind kind;
  Buffer *buffer;
  size_t position;
  int unread; // plus 1, or 0
  bool reads, writes, appends, has_ended, has_failed;
};

// A function that puts bytes ends with __end_output(), so that a trap loses none.
void __put(FILE *file, char byte);
void __end_output(FILE *file);

#define RETURN_WITH_ARGUMENTS(last, call)                                                          \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  int result = call;                                                                               \
  va_end(arguments);                                                                               \
  return result
