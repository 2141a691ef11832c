// A stream is a buffer, and a descriptor, a string or functions behind it.
#pragma once

#include "../threads/guard.h"
#include <stdarg.h>
#include <stdio.h>

// The pointer is stored only for the length of the call, so a local that it points to needs no
// object of its own.
#define NOT_KEPT __attribute__((noescape))

// One that would wrap is larger than any object, and so the access traps.
static inline size_t product(size_t size, size_t count) {
  return __builtin_mul_overflow(size, count, &size) ? __SIZE_MAX__ / 2 : size;
}

// In the place of a descriptor
enum { TO_COOKIE = -1, TO_STRING = -2, TO_WIDE_STRING = -3 };

// The printf that is under way. Each stream has its own, so its device may print to another.
typedef struct {
  unsigned written;
  int flags, width, precision; // precision is negative if there is none
  int letter;
  bool is_wide; // the format, and what it makes
  char digits[22];
} Format;

// The buffer holds either output, while `room` is not 0, or input.
struct __file {
  char *buffer;
  size_t size;
  size_t held, room;
  size_t next, end;
  int descriptor;
  bool reads, writes, appends;
  bool keeps_output; // from one call to the next
  bool sends_lines;  // but not once it has a whole line
  bool has_ended, has_failed, call_has_failed;
  bool is_used, is_allocated;
  signed char orientation;
  unsigned char unread_count, unread[8]; // the last one comes first
  Format format;
  FILE *next_open;
  struct Cookie *cookie;
  Guard guard;
  unsigned user_locks; // by flockfile
};

typedef struct Cookie {
  void *context;
  cookie_io_functions_t functions;
} Cookie;

static inline char *__copy_text(char *to, const char *text, const char *end) {
  NOT_UNROLLED
  while (text != end) {
    char c = *text++;
    BARRIER(); // or this would become a call, which short texts do not repay
    *to++ = c;
  }
  return to;
}

// A function that puts bytes finishes with __end_output(), which says whether all went well.
void __put(FILE *file, char byte);
bool __put_wide(FILE *file, wchar_t wide);
bool __end_output(FILE *file);

// These turn the stream round if need be, and note a failure.
bool __start_output(FILE *file);
size_t __send(FILE *file, const char *bytes, size_t size);
size_t __receive(FILE *file, char *bytes, size_t size);
bool __drain(FILE *file);

// As fgetc(), for a function that reads lines or words.
int __get_from_line(FILE *file);

// Gives input back to a device that can seek. False if it cannot.
bool __return_input(FILE *file);
long __seek_device(FILE *file, long offset, int origin);

// A stream that is not yet open, with `extra` bytes at its `cookie`; or NULL. fclose() frees it.
FILE *__new_stream(const char *mode, size_t buffer_size, size_t extra);

// Lists a stream for fflush(NULL) and exit().
FILE *__enlist(FILE *file);

#define RETURN_WITH_ARGUMENTS(last, call)                                                          \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  int result = call;                                                                               \
  va_end(arguments);                                                                               \
  return result
