// Bytes to streams.
#include "stream.h"
#include <errno.h>
#include <string.h>

__attribute__((noinline)) void __put(FILE *file, char byte) {
  if (file->held < file->room || (file->descriptor > TO_STRING && __start_output(file)))
    file->buffer[file->held++] = byte;
  else
    file->call_has_failed = true;
}

__attribute__((noinline)) bool __end_output(FILE *file) {
  if (!file->keeps_output ||
      (__keeps_lines && file->sends_lines && memchr(file->buffer, '\n', file->held)))
    __drain(file);
  bool has_failed = file->call_has_failed;
  file->call_has_failed = false;
  return !has_failed;
}

// One byte starts the output or drains the buffer, and those that then fit go in together.
static void put_bytes(FILE *file, const char *bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    __put(file, bytes[done++]);
    size_t held = file->held, room = file->room - held;
    size_t part = __for_size ? 0 : count - done < room ? count - done : room;
    if (part)
      __copy_text(file->buffer + held, bytes + done, bytes + done + part);
    file->held = held + part, done += part;
  }
}

size_t fwrite(const void *bytes, size_t size, size_t count, FILE *file) {
  GUARD(&file->guard);
  size_t total = product(size, count);
  if (total >= file->size) {
    size_t done = __start_output(file) ? __send(file, bytes, total) : 0;
    __end_output(file);
    return done / size;
  }
  put_bytes(file, bytes, total);
  return __end_output(file) && size ? count : 0;
}

int fputc(int c, FILE *file) {
  GUARD(&file->guard);
  __put(file, (char)c);
  return __end_output(file) ? (unsigned char)c : EOF;
}

static void put_string(FILE *file, const char *text) {
  put_bytes(file, text, strlen(text));
}

int fputs(const char *text, FILE *file) {
  GUARD(&file->guard);
  put_string(file, text);
  return __end_output(file) ? 0 : EOF;
}

int puts(const char *text) {
  GUARD(&stdout->guard);
  put_string(stdout, text);
  return fputc('\n', stdout);
}

int putc(int c, FILE *file) {
  return fputc(c, file);
}
int putchar(int c) {
  return fputc(c, stdout);
}
int putc_unlocked(int c, FILE *file) {
  return fputc(c, file);
}
int putchar_unlocked(int c) {
  return fputc(c, stdout);
}

void perror(const char *prefix) {
  GUARD(&stderr->guard);
  const char *message = strerror(errno);
  if (prefix && *prefix)
    put_string(stderr, prefix), put_string(stderr, ": ");
  put_string(stderr, message), fputc('\n', stderr);
}
