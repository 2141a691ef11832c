// Plain text and the commonest conversions, straight into the stream's buffer. Whatever else a
// format has, and whatever the buffer has no room for, is left to format.c.
#include "../bits.h"
#include "format.h"
#include <ctype.h>
#include <string.h>

enum { MOST_ROOM = 8000, BILLION = 1000000000 };

// These write digits before `at`, and return the first.
static char *decimal(uint32_t value, char *at) {
  NOT_UNROLLED
  do
    *--at = (char)('0' + value % 10);
  while (value /= 10);
  return at;
}

__attribute__((noinline)) static char *so_many_digits(uint32_t value, int count, char *at) {
  NOT_UNROLLED
  for (const char *first = at - count; at != first; value /= 10)
    *--at = (char)('0' + value % 10);
  return at;
}

static char *hexadecimal(uint32_t value, int letter, char *at) {
  int to_letters = 'A' - '9' - 1 + (letter & 0x20);
  NOT_UNROLLED
  do
    *--at = (char)('0' + (value & 15) + ((9 - (int)(value & 15)) >> 31 & to_letters));
  while (value >>= 4);
  return at;
}

typedef struct {
  uint32_t whole, fraction;
} Fixed;

// For 0, and from 2^-12 to 2^31, where a word and 64 bits after the point hold the number exactly.
static bool is_plain_real(uint32_t high, uint32_t low) {
  return (high << 1 >> 21) - (1023 - 12) < 12 + 31 || !(high << 1 | low);
}

// Rounds to the nearest with so many places, or to the even one.
static Fixed fixed_of(uint32_t high, uint32_t low, int places) {
  uint64_t mantissa = (uint64_t)((high & 0xFFFFF) | (high << 1 != 0) << 20) << 32 | low;
  int shift = (int)(high << 1 >> 21) - (1023 - 12);
  uint64_t rest = mantissa << (shift & 63);
  uint32_t whole = shift < 12 ? 0 : (uint32_t)(mantissa >> 21) >> (43 - shift), scale = 1;
  NOT_UNROLLED
  for (int i = 0; i < places; i++)
    scale *= 10;
  uint64_t lower = (rest & UINT32_MAX) * scale, upper = (rest >> 32) * scale + (lower >> 32);
  uint32_t fraction = upper >> 32, is_odd = (places ? fraction : whole) & 1;
  fraction += ((uint32_t)upper | ((uint32_t)lower != 0) | is_odd) > 1U << 31;
  return UNLIKELY(fraction == scale) ? (Fixed){whole + 1, 0} : (Fixed){whole, fraction};
}

static char *repeated(char *to, char c, int count) {
  NOT_UNROLLED
  for (const char *end = to + count; to != end;)
    *to++ = c;
  return to;
}

va_list __format_quickly(FILE *file, const char *whole_text, int *done, va_list arguments) {
  size_t room = file->room - file->held;
  char *const start = file->buffer + file->held, *to = start;
  char *const limit = start + (room < MOST_ROOM ? room : MOST_ROOM);
  char *const digits_end = file->format.digits + sizeof file->format.digits;
  const unsigned char *text = (const unsigned char *)whole_text + *done;
  va_list others = arguments; // than those of the conversions that are done
  for (;;) {
    unsigned c = *text;
    for (; c != '%'; c = *++text) {
      if (UNLIKELY(!c) || UNLIKELY(to == limit))
        goto stop;
      *to++ = (char)c;
    }
    const unsigned char *at = text + 1;
    int flag = 0, width = 0, places = 6;
    if (UNLIKELY((c = *at++) <= '9')) {
      if (c == '-' || c == '0')
        flag = (int)c, c = *at++;
      NOT_UNROLLED
      for (; UNLIKELY(c - '0' < 10) && LIKELY(width < MOST_ROOM); c = *at++)
        width = width * 10 + (int)c - '0';
      if (__prints_reals && UNLIKELY(c == '.') && isdigit(at[0]) && at[1] == 'f')
        places = at[0] - '0', c = 'f', at += 2;
    }
    bool is_long = false;
    if (UNLIKELY(c == 'l')) {
      if ((is_long = (c = *at++) == 'l'))
        c = *at++;
      if (UNLIKELY(c != 'd' && c != 'u') && (is_long || c != 'x'))
        break;
    }

    char *first = digits_end;
    const char *body, *end = digits_end;
    bool is_negative = false;
    if (LIKELY(c == 'd') || c == 'u') {
      uint32_t low = va_arg(arguments, uint32_t);
      if (UNLIKELY(is_long)) {
        uint64_t value = (uint64_t)va_arg(arguments, uint32_t) << 32 | low;
        if ((is_negative = c == 'd' && value >> 63))
          value = -value;
        for (; value >> 32; value /= BILLION)
          first = so_many_digits(value % BILLION, 9, first);
        low = value;
      } else if (UNLIKELY(low >> 31) && c == 'd') {
        low = -low, is_negative = true;
      }
      body = decimal(low, first);
    } else if (c == 's' && LIKELY(flag != '0')) {
      body = va_arg(arguments, const char *);
      end = body + strlen(body);
    } else if ((c | 0x20) == 'x') {
      body = hexadecimal(va_arg(arguments, uint32_t), (int)c, first);
    } else if (c == 'c' && LIKELY(flag != '0')) {
      *--first = (char)va_arg(arguments, int);
      body = first;
    } else if (__prints_reals && c == 'f') {
      uint32_t low = va_arg(arguments, uint32_t), high = va_arg(arguments, uint32_t);
      if (UNLIKELY(!is_plain_real(high, low)))
        break;
      Fixed fixed = fixed_of(high, low, places);
      first = so_many_digits(fixed.fraction, places, first);
      if (LIKELY(places))
        *--first = '.';
      body = decimal(fixed.whole, first);
      is_negative = high >> 31;
    } else {
      break;
    }

    int length = end - body + is_negative, spare = width - length;
    if (UNLIKELY(length > limit - to))
      break;
    if (UNLIKELY(spare > 0)) {
      if (UNLIKELY(width > limit - to))
        break;
      if (flag == '0' && is_negative)
        *to++ = '-', is_negative = false;
      if (flag != '-')
        to = repeated(to, flag ? '0' : ' ', spare), spare = 0;
    }
    if (UNLIKELY(is_negative))
      *to++ = '-';
    to = __copy_text(to, body, end);
    if (UNLIKELY(spare > 0))
      to = repeated(to, ' ', spare);
    text = at, others = arguments;
  }
stop:
  file->held += to - start;
  file->format.written += to - start;
  *done = (const char *)text - whole_text;
  return others;
}
