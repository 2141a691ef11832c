// The standard streams, and what passes between a buffer and its device.
#include "../descriptors.h"
#include "stream.h"
#include <errno.h>
#include <limits.h>

enum { OUTPUT_SIZE = 128, ERRORS_SIZE = 64 };

#define CONSOLE(number, length, direction)                                                         \
  &(FILE) {                                                                                        \
    .buffer = (char[length]){0}, .size = (length), .descriptor = (number), .direction = true       \
  }

FILE *stdin = CONSOLE(STDIN_FILENO, BUFSIZ, reads);
FILE *stdout = CONSOLE(STDOUT_FILENO, OUTPUT_SIZE, writes);
FILE *stderr = CONSOLE(STDERR_FILENO, ERRORS_SIZE, writes);

static const Cookie *cookie_of(const FILE *file) {
  return __has_cookies && file->descriptor == TO_COOKIE ? file->cookie : NULL;
}

static ssize_t write_device(FILE *file, const char *bytes, size_t size) {
  const Cookie *cookie = cookie_of(file);
  if (cookie)
    return cookie->functions.write ? cookie->functions.write(cookie->context, bytes, size) : 0;
  return __has_files ? __write(file->descriptor, bytes, size)
                     : _write(file->descriptor, bytes, size);
}

static ssize_t read_device(FILE *file, char *bytes, size_t size) {
  const Cookie *cookie = cookie_of(file);
  if (cookie)
    return cookie->functions.read ? cookie->functions.read(cookie->context, bytes, size) : 0;
  return __has_files ? __read(file->descriptor, bytes, size) : _read(STDIN_FILENO, bytes, size);
}

long __seek_device(FILE *file, long offset, int origin) {
  const Cookie *cookie = cookie_of(file);
  if (__has_files && !cookie)
    return __seek(file->descriptor, offset, origin);
  off64_t position = offset;
  if (!cookie || !cookie->functions.seek)
    errno = ESPIPE;
  else if (cookie->functions.seek(cookie->context, &position, origin) < 0)
    return -1;
  else if (position > LONG_MAX)
    errno = EOVERFLOW;
  else
    return (long)position;
  return -1;
}

bool __return_input(FILE *file) {
  long ahead = (long)(file->end - file->next) + file->unread_count;
  int error = errno;
  if (ahead && __seek_device(file, -ahead, SEEK_CUR) < 0)
    return errno = error, false;
  file->next = file->end = file->unread_count = 0;
  return true;
}

size_t __send(FILE *file, const char *bytes, size_t size) {
  size_t done = 0;
  for (ssize_t count; done < size; done += count)
    if ((count = write_device(file, bytes + done, size - done)) < 1) {
      file->has_failed = file->call_has_failed = true;
      break;
    }
  return done;
}

__attribute__((noinline)) bool __drain(FILE *file) {
  size_t held = file->held;
  file->held = 0;
  return __send(file, file->buffer, held) == held;
}

bool __start_output(FILE *file) {
  if (!file->writes) {
    errno = EBADF;
    file->has_failed = file->call_has_failed = true;
    return false;
  }
  if (__has_files && !__return_input(file))
    file->next = file->end = file->unread_count = 0;
  file->room = file->size;
  file->is_used = true;
  return __drain(file);
}

size_t __receive(FILE *file, char *bytes, size_t size) {
  if (__has_files && file->room)
    __drain(file), file->room = 0;
  file->is_used = true;
  ssize_t count = -1;
  if (!file->reads)
    errno = EBADF;
  else
    count = file->has_ended ? 0 : read_device(file, bytes, size);
  file->has_ended |= !count;
  file->has_failed |= count < 0;
  return count < 0 ? 0 : count;
}

int feof(FILE *file) {
  return file->has_ended;
}
int ferror(FILE *file) {
  return file->has_failed;
}
void clearerr(FILE *file) {
  GUARD(&file->guard);
  file->has_ended = file->has_failed = false;
}

int fileno(FILE *file) {
  if (file->descriptor < 0)
    errno = EBADF;
  return file->descriptor < 0 ? -1 : file->descriptor;
}
