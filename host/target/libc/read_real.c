// Floats from text, correctly rounded. The digits become one long integer, which is scaled exactly
// until it is the mantissa. No float arithmetic is needed.
#include "bits.h"
#include "reader.h"
#include <errno.h>
#include <stdlib.h>

// A value halfway between two doubles has at most 768 digits. Later ones can only break a tie.
enum { LIMBS_OF_DIGITS = 162, MOST_LIMBS = 176 };

// No float has a binary exponent beyond the first. Nor can the digits bring one back from the
// second.
enum { OUT_OF_RANGE = 1100, FAR_OUT_OF_RANGE = 8000 };

static _Thread_local uint16_t limbs[MOST_LIMBS]; // the lowest first
static _Thread_local int count;
static _Thread_local bool has_remainder; // the true value is a little more

static void multiply(uint32_t factor, uint32_t carry) {
  for (int i = 0; i < count; i++, carry >>= 16)
    limbs[i] = carry += limbs[i] * factor;
  if (carry)
    limbs[count++] = carry;
}

static void divide(uint32_t divisor) {
  uint32_t rest = 0;
  for (int i = count - 1; i >= 0; i--) {
    rest = rest << 16 | limbs[i];
    limbs[i] = rest / divisor;
    rest %= divisor;
  }
  count -= count && !limbs[count - 1];
  has_remainder |= rest != 0;
}

__attribute__((noinline)) static void scale(uint32_t base, int power) {
  for (int left = abs(power); left;) {
    uint32_t factor = 1;
    for (; left && factor * base <= 1 << 16; left--)
      factor *= base;
    power > 0 ? multiply(factor, 0) : divide(factor);
  }
}

__attribute__((noinline)) static int bit_length(void) {
  int length = 16 * (count - 1);
  for (unsigned top = limbs[count - 1]; top; top >>= 1)
    length++;
  return length;
}

// Returns the power of the base that the limbs are to be multiplied by.
static int read_digits(Reader *reader, int base) {
  int exponent = 0;
  count = has_remainder = 0;
  for (bool has_point = false;;) {
    bool has_digits = reader->matched == reader->taken && reader->matched;
    int digit = __read_digit(reader, base);
    if (digit >= 0 && count < LIMBS_OF_DIGITS) {
      multiply(base, digit);
      exponent -= has_point;
    } else if (digit >= 0) {
      has_remainder |= digit != 0;
      exponent += !has_point;
    } else if (!has_point && __accept(reader, '.')) {
      has_point = true;
      reader->matched += has_digits;
    } else {
      return exponent;
    }
  }
}

static int read_exponent(Reader *reader) {
  bool is_negative = __read_sign(reader);
  int value = 0;
  for (int digit; (digit = __read_digit(reader, 10)) >= 0;)
    value = value < 100000000 ? value * 10 + digit : value;
  return is_negative ? -value : value;
}

// The bits of the float nearest to limbs * 5^fives * 2^twos, or more than infinity's. Its mantissa
// has `precision` bits, and its smallest step is 2^least.
static uint64_t nearest(int fives, int twos, int precision, int least) {
  int magnitude = abs(twos) > FAR_OUT_OF_RANGE ? twos : bit_length() + twos + fives * 2378 / 1024;
  if (abs(magnitude) > OUT_OF_RANGE) {
    errno = ERANGE;
    return magnitude > 0 ? UINT64_MAX : 0;
  }
  int shift = precision + 3 - fives * 7 / 3 - bit_length(); // so that enough survives the division
  if (fives < 0 && shift > 0)
    scale(2, shift), twos -= shift;
  scale(5, fives);
  int step = bit_length() + twos - precision;
  step = step > least ? step : least;
  scale(2, twos - step + 1);
  uint64_t halves = 0;
  while (count)
    halves = halves << 16 | limbs[--count];
  uint64_t mantissa = (halves + (has_remainder || halves & 2)) >> 1;
  if (!(mantissa >> (precision - 1)) && (has_remainder || halves & 1))
    errno = ERANGE;
  return ((uint64_t)(step - least) << (precision - 1)) + mantissa;
}

__attribute__((noinline)) static bool accept_word(Reader *reader, const char *word) {
  while (*word)
    if (!__accept(reader, *word++))
      return false;
  reader->matched = reader->taken;
  return true;
}

static void skip_payload(Reader *reader) {
  size_t matched = reader->matched;
  while (__read_digit(reader, 36) >= 0 || __accept(reader, '_'))
    ;
  reader->matched = __accept(reader, ')') ? reader->taken : matched;
}

static uint64_t read_magnitude(Reader *reader, int precision, int least, uint64_t infinity) {
  int first = __peek(reader) | 0x20;
  if (first == 'i')
    return accept_word(reader, "inf") ? accept_word(reader, "inity"), infinity : 0;
  if (first == 'n') {
    if (!accept_word(reader, "nan"))
      return 0;
    if (__accept(reader, '('))
      skip_payload(reader);
    return infinity | infinity >> 1;
  }
  bool is_hexadecimal = __read_digit(reader, 1) == 0 && __accept(reader, 'x');
  int exponent = read_digits(reader, is_hexadecimal ? 16 : 10) * (is_hexadecimal ? 4 : 1);
  if (reader->matched && reader->matched == reader->taken &&
      __accept(reader, is_hexadecimal ? 'p' : 'e'))
    exponent += read_exponent(reader);
  uint64_t bits = count ? nearest(is_hexadecimal ? 0 : exponent, exponent, precision, least) : 0;
  if (bits >= infinity)
    errno = ERANGE, bits = infinity;
  return bits;
}

uint64_t __read_real(Reader *reader, bool is_single) {
  reader->matched = 0;
  uint64_t is_negative = __read_sign(reader);
  uint64_t bits = read_magnitude(reader, is_single ? 24 : 53, is_single ? -149 : -1074,
                                 is_single ? 0xFFULL << 23 : 0x7FFULL << 52);
  return reader->matched ? bits | (is_single ? is_negative << 31 : is_negative << 63) : 0;
}

// `end` leads to a pointer of the same type as `text`.
static uint64_t parse(const void *text, bool is_wide, void *end, bool is_single) {
  Reader reader = {.text = text, .is_wide = is_wide};
  __skip_spaces(&reader);
  uint64_t bits = __read_real(&reader, is_single);
  if (end)
    *(const char **)end = (const char *)text + reader.matched * (is_wide ? sizeof(wchar_t) : 1);
  return bits;
}

#define PARSERS(Type, View, narrow, wide)                                                          \
  Type narrow(const char *text, char **end) {                                                      \
    return (View){.bits = parse(text, false, (void *)end, sizeof(Type) == 4)}.real;                \
  }                                                                                                \
  Type wide(const wchar_t *text, wchar_t **end) {                                                  \
    __has_wide_text = true;                                                                        \
    return (View){.bits = parse(text, true, (void *)end, sizeof(Type) == 4)}.real;                 \
  }

PARSERS(float, Single, strtof, wcstof)
PARSERS(double, Double, strtod, wcstod)
PARSERS(long double, Double, strtold, wcstold)

double atof(const char *text) {
  return strtod(text, NULL);
}
