// printf and its family.
#include "format.h"
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <wchar.h>

static int print(FILE *file, const void *text, bool is_wide, va_list arguments) {
  int length = __format(file, text, is_wide, arguments);
  return __end_output(file) ? length : -1;
}

int vfprintf(FILE *file, const char *text, va_list arguments) {
  GUARD(&file->guard);
  return print(file, text, false, arguments);
}

int vsnprintf(NOT_KEPT char *to, size_t size, const char *text, va_list arguments) {
  FILE file = {.buffer = to, .room = size ? size - 1 : 0, .descriptor = TO_STRING};
  int length = __format(&file, text, false, arguments);
  if (size)
    to[file.held] = '\0';
  return length;
}

int vsprintf(char *to, const char *text, va_list arguments) {
  return vsnprintf(to, SIZE_MAX, text, arguments);
}
int vprintf(const char *text, va_list arguments) {
  return vfprintf(stdout, text, arguments);
}

static int print_allocated(char **to, const char *text, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, text, again);
  va_end(again);
  *to = length < 0 ? NULL : malloc(length + 1U);
  return *to ? vsprintf(*to, text, arguments) : -1;
}

static int print_to_descriptor(int descriptor, const char *text, va_list arguments) {
  char buffer[64];
  __has_files = true;
  if (descriptor < 0)
    return errno = EBADF, -1;
  return vfprintf(&(FILE){buffer, sizeof buffer, .descriptor = descriptor, .writes = true}, text,
                  arguments);
}

int vasprintf(char **to, const char *text, va_list arguments) {
  return print_allocated(to, text, arguments);
}
int vdprintf(int descriptor, const char *text, va_list arguments) {
  return print_to_descriptor(descriptor, text, arguments);
}

static int print_wide(FILE *file, const wchar_t *text, va_list arguments) {
  __has_wide_text = __prints_wide = true;
  fwide(file, 1);
  return print(file, text, true, arguments);
}

int vfwprintf(FILE *file, const wchar_t *text, va_list arguments) {
  GUARD(&file->guard);
  return print_wide(file, text, arguments);
}

int vswprintf(wchar_t *to, size_t size, const wchar_t *text, va_list arguments) {
  if (!size)
    return errno = EOVERFLOW, -1;
  FILE file = {.buffer = (char *)to,
               .room = size > SIZE_MAX / sizeof *to ? SIZE_MAX : (size - 1) * sizeof *to,
               .descriptor = TO_WIDE_STRING,
               .keeps_output = true};
  int length = print_wide(&file, text, arguments);
  to[file.held / sizeof *to] = 0;
  if (file.format.written >= size)
    errno = EOVERFLOW;
  return length;
}

int vwprintf(const wchar_t *text, va_list arguments) {
  return vfwprintf(stdout, text, arguments);
}

int printf(const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vprintf(text, arguments));
}
int fprintf(FILE *file, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vfprintf(file, text, arguments));
}
int sprintf(char *to, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vsprintf(to, text, arguments));
}
int snprintf(char *to, size_t size, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vsnprintf(to, size, text, arguments));
}
int asprintf(char **to, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, print_allocated(to, text, arguments));
}
int dprintf(int descriptor, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, print_to_descriptor(descriptor, text, arguments));
}
int wprintf(const wchar_t *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vwprintf(text, arguments));
}
int fwprintf(FILE *file, const wchar_t *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vfwprintf(file, text, arguments));
}
int swprintf(wchar_t *to, size_t size, const wchar_t *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vswprintf(to, size, text, arguments));
}
