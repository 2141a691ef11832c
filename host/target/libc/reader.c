#include "reader.h"
#include "stdio/stream.h"
#include <ctype.h>

static bool has_stream(const Reader *reader) {
  return __scans_streams && reader->file;
}

// The linker knows these two by name: a handler that parses a string never gets here.
__attribute__((noinline)) static int __take_from_stream(FILE *file, bool is_wide) {
  return __scans_wide_streams && is_wide ? (int)fgetwc(file) : __get_from_line(file);
}

__attribute__((noinline)) static int __peek_at_stream(FILE *file, bool is_wide) {
  int c = __take_from_stream(file, is_wide);
  return __scans_wide_streams && is_wide ? (int)ungetwc(c, file) : ungetc(c, file);
}

// As __peek(), but a string ends with 0.
static int next_of(const Reader *reader) {
  if (UNLIKELY(reader->taken == reader->limit))
    return EOF;
  return has_stream(reader) ? __peek_at_stream(reader->file, reader->is_wide)
                            : character_at(reader->text, reader->taken, reader->is_wide);
}

int __peek(const Reader *reader) {
  int c = next_of(reader);
  return LIKELY(c) || has_stream(reader) ? c : EOF;
}

void __take(Reader *reader) {
  reader->taken++;
  if (has_stream(reader))
    __take_from_stream(reader->file, reader->is_wide);
}

bool __accept(Reader *reader, int c) {
  if (LIKELY((next_of(reader) | (c >= 'a') << 5) != c))
    return false;
  __take(reader);
  return true;
}

void __skip_spaces(Reader *reader) {
  reader->limit = SIZE_MAX;
  for (int c; UNLIKELY((c = next_of(reader)) <= ' ') && isspace(c);)
    __take(reader);
}

bool __read_sign(Reader *reader) {
  int c = next_of(reader);
  if (UNLIKELY(c <= '-') && (c == '-' || c == '+'))
    __take(reader);
  return c == '-';
}

bool __read_zero(Reader *reader) {
  if (!__accept(reader, '0'))
    return false;
  reader->matched = reader->taken;
  return true;
}

Digits __read_digits(Reader *reader, unsigned base) {
  // In registers
  Reader own = {reader->text,  reader->file,  __has_wide_text && reader->is_wide,
                reader->taken, reader->limit, 0};
  Digits digits = {0, 1, 0};
  do {
    unsigned c = next_of(&own), digit = c - '0';
    if (UNLIKELY(digit > 9)) {
      if (LIKELY(base <= 10) || (c | 0x20) - 'a' >= 26)
        break;
      digit = (c | 0x20) - 'a' + 10;
    }
    if (UNLIKELY(digit >= base))
      break;
    digits.value = digits.value * base + digit;
    digits.scale *= base;
    __take(&own);
  } while (digits.scale < FULL_SCALE);
  digits.count = (int)(own.taken - reader->taken);
  if (LIKELY(digits.count))
    reader->matched = reader->taken = own.taken;
  return digits;
}
