// Text on its way to scanf, strtol or strtod, from a string or a stream, in bytes or wide.
#pragma once

#include "parts.h"
#include <stdint.h>
#include <stdio.h>
#include <wchar.h>

typedef struct {
  const void *text;
  FILE *file; // or NULL
  bool is_wide;
  size_t taken;
  size_t limit;   // the text seems to end when so many are taken
  size_t matched; // how many had been taken when they last made a whole number
} Reader;

// A run of digits: its value, how many there are, and the base to that power.
typedef struct {
  uint32_t value, scale;
  int count;
} Digits;

static inline int character_at(const void *text, size_t index, bool is_wide) {
  return __has_wide_text && is_wide ? ((const wchar_t *)text)[index]
                                    : ((const unsigned char *)text)[index];
}

// Of printf's and scanf's: h, j, l, L, q, t or z.
static inline bool is_length_letter(int c) {
  enum {
    SMALL = 1 << ('h' - 'a') | 1 << ('j' - 'a') | 1 << ('l' - 'a') | 1 << ('q' - 'a') |
            1 << ('t' - 'a') | 1 << ('z' - 'a')
  };
  return ((SMALL >> ((c - 'a') & 31) & 1) && (unsigned)c - 'a' < 26) || c == 'L';
}

// The next character, or EOF.
int __peek(const Reader *reader);
void __take(Reader *reader);

// Takes this character, or for a small letter its capital.
bool __accept(Reader *reader, int c);
void __skip_spaces(Reader *reader);

// Takes any sign, and says whether it is a minus.
bool __read_sign(Reader *reader);

// Takes a zero, which is a whole number, if one comes next.
bool __read_zero(Reader *reader);

// Takes digits of that base until there are no more, or until the scale is FULL_SCALE or above.
Digits __read_digits(Reader *reader, unsigned base);
enum { FULL_SCALE = 1 << 26 };

// A signed type also holds one more than `most`, negated. Both set errno for a number out of range.
uint64_t __read_integer(Reader *reader, int base, uint64_t most, bool is_signed);
uint64_t __read_real(Reader *reader, bool is_single); // gives the bits
