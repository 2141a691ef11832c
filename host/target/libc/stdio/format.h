// The parts of printf. They work on the stream's `format`.
#pragma once

#include "stream.h"

enum {
  FLAG_LEFT = 1,
  FLAG_PLUS = 2,
  FLAG_SPACE = 4,
  FLAG_ALTERNATE = 8,
  FLAG_ZEROS = 16,
  FLAG_GROUPS = 32
};

// Returns the length, or -1. The caller ends the output.
int __format(FILE *file, const void *text, bool is_wide, va_list arguments);

// Goes on from the index `done` of a narrow format as far as it can, and returns the other
// arguments.
va_list __format_quickly(FILE *file, const char *text, int *done, va_list arguments);

void __format_put(FILE *file, int c);
void __format_write(FILE *file, const char *text, const char *end);

// The two after these save a call where they have nothing to do.
void __format_fill(FILE *file, char c, int count);
int __format_pad(FILE *file, unsigned prefix, unsigned length);

static inline void __format_repeat(FILE *file, char c, int count) {
  if (__for_size || UNLIKELY(count > 0))
    __format_fill(file, c, count);
}

// Writes what comes before a body of that length, and returns how many spaces must follow it. The
// prefix has up to three characters, with the first one lowest.
static inline int __format_open(FILE *file, unsigned prefix, unsigned length) {
  return __for_size || prefix || (unsigned)file->format.width > length
             ? __format_pad(file, prefix, length)
             : 0;
}

static inline unsigned __format_sign(const Format *format, bool is_negative) {
  if (UNLIKELY(is_negative))
    return '-';
  return UNLIKELY(format->flags & (FLAG_PLUS | FLAG_SPACE)) ? format->flags & FLAG_PLUS ? '+' : ' '
                                                            : 0;
}

void __format_real(FILE *file, double value);
