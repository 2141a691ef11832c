// Floats as text. Every digit is exact: the value is written out as a long fixed-point number,
// whose whole part is divided, and whose fraction is multiplied, until there are enough digits.
#include "../bits.h"
#include "format.h"
#include <limits.h>

enum { MOST_PLACES = 1074 }; // only zeros follow
enum { GROUP = 10000, GROUP_DIGITS = 4 };

// A double has up to 767 digits after its leading zeros, and up to 309 before the point, or 16 if
// it has a fraction.
enum { LONG_WHOLE = 312, SHORT_WHOLE = 16, MOST_DIGITS = 792, MOST_LIMBS = 35 };

static _Thread_local char digits[MOST_DIGITS];
static _Thread_local uint32_t limbs[MOST_LIMBS]; // the lowest first

// Zeros follow the last digit.
typedef struct {
  char *first, *end;
  int highest; // the power that the first stands for
} Number;

static void write_group(char *to, uint32_t group) {
  uint32_t rest = group * ((1 << 28) / 1000 + 1); // with 28 bits after the point
  for (int i = 0; i < GROUP_DIGITS; i++, rest = (rest << 4 >> 4) * 10)
    to[i] = (char)('0' + (rest >> 28));
}

// Writes the digits of the limbs from `low` to `high` before `to`, and returns the first.
static char *write_whole(char *to, const uint32_t *low, uint32_t *high) {
  for (;;) {
    while (high != low && !high[-1])
      high--;
    if (high == low)
      return to;
    uint32_t rest = 0;
    NOT_UNROLLED
    for (uint32_t *at = high; at-- != low;) {
      uint32_t upper = rest << 16 | *at >> 16, lower = upper % GROUP << 16 | (uint16_t)*at;
      *at = upper / GROUP << 16 | lower / GROUP;
      rest = lower % GROUP;
    }
    write_group(to -= GROUP_DIGITS, rest);
  }
}

// Has at least so many digits after the point, or with `counts_all` after the first digit. A 1
// stands for any further ones.
static Number expand(uint64_t mantissa, int exponent, int places, bool counts_all) {
  int fraction = exponent < 0 ? (31 - exponent) >> 5 : 0, shift = exponent & 31;
  uint32_t *low = limbs, *point = limbs + fraction, *high = limbs;
  NOT_UNROLLED
  for (int bits = exponent; UNLIKELY(bits >= 32); bits -= 32)
    *high++ = 0;
  *high++ = (uint32_t)mantissa << shift;
  *high++ = mantissa << shift >> 32;
  *high++ = (uint32_t)(mantissa >> 33) >> (31 - shift);
  NOT_UNROLLED
  while (UNLIKELY(high < point))
    *high++ = 0;
  char *end = digits + (fraction ? SHORT_WHOLE : LONG_WHOLE),
       *first = write_whole(end, point, high);
  for (int next = -1;; next -= GROUP_DIGITS) { // the power of the next digit
    while (first != end && *first == '0')
      first++;
    while (low != point && !*low)
      low++;
    if (low == point || (counts_all ? end - first - 1 : -next - 1) >= places) {
      int highest = next + (end - first);
      if (low != point)
        *end++ = '1';
      return (Number){first, end, first == end ? 0 : highest};
    }
    uint64_t product = 0;
    NOT_UNROLLED
    for (uint32_t *at = low; at != point; at++, product >>= 32)
      *at = product += (uint64_t)*at * GROUP;
    if (product || first != end)
      write_group(end, product), end += GROUP_DIGITS;
  }
}

static void drop_zeros(Number *number) {
  while (number->end != number->first && number->end[-1] == '0')
    number->end--;
}

// To the nearest multiple of that power of ten, or to the even one.
static void round_at(Number *number, int power) {
  drop_zeros(number);
  int kept = number->highest - power + 1, count = number->end - number->first;
  if (kept >= count)
    return;
  char *first = number->first, *end = first + (kept > 0 ? kept : 0);
  if (kept >= 0 && *end + (kept + 1 < count || (kept && end[-1] & 1)) > '5') {
    while (end != first && UNLIKELY(end[-1] == '9'))
      end--;
    if (end == first)
      *end++ = '0', number->highest++;
    end[-1]++;
  }
  number->end = end;
}

// Writes so many digits, of which the first is that far from the number's first.
__attribute__((noinline)) static void put_digits(FILE *file, const char *first, const char *end,
                                                 int from, int count) {
  if (UNLIKELY(from < 0)) {
    int zeros = -from < count ? -from : count;
    __format_repeat(file, '0', zeros);
    count -= zeros, from = 0;
  }
  int left = end - first - from, shown = left < count ? left : count;
  if (LIKELY(shown > 0))
    __format_write(file, first + from, first + from + shown), count -= shown;
  __format_repeat(file, '0', count);
}

static char in_case(const Format *format, char letter) {
  return (char)(letter ^ (~format->letter & 0x20));
}

// The point follows the digit for `point`. `mark` is the exponent's letter, or 0.
static void put_number(FILE *file, Number number, unsigned prefix, int point, unsigned places,
                       char mark, int exponent) {
  char *end = file->format.digits + sizeof file->format.digits, *tail = end;
  if (mark) {
    for (unsigned size = exponent < 0 ? -exponent : exponent;
         size || end - tail < 1 + (mark == 'e'); size /= 10)
      *--tail = (char)('0' + size % 10);
    *--tail = exponent < 0 ? '-' : '+';
    *--tail = in_case(&file->format, mark);
  }
  int before = number.highest - point + 1, whole = before > 0 ? before : 1;
  bool has_point = places || file->format.flags & FLAG_ALTERNATE;
  int after = __format_open(file, prefix, whole + has_point + places + (end - tail));
  put_digits(file, number.first, number.end, before - whole, whole);
  if (has_point)
    __format_put(file, '.');
  put_digits(file, number.first, number.end, before, places < INT_MAX ? places : INT_MAX);
  if (mark)
    __format_write(file, tail, end);
  __format_repeat(file, ' ', after);
}

// The places that the number needs after the digit for `point`.
static unsigned places_needed(Number *number, int point) {
  drop_zeros(number);
  int places = point - number->highest - 1 + (number->end - number->first);
  return places > 0 ? places : 0;
}

static Number hexadecimal(const Format *format, uint64_t mantissa) {
  if ((unsigned)format->precision < 13) {
    uint64_t unit = 1ULL << (52 - 4 * format->precision);
    mantissa = (mantissa + (unit >> 1) - !(mantissa & unit)) & -unit;
  }
  NOT_UNROLLED
  for (char *at = digits + 14; at != digits; mantissa >>= 4)
    *--at = (mantissa & 15) < 10 ? (char)('0' + (mantissa & 15))
                                 : in_case(format, 'a' - 10 + (mantissa & 15));
  return (Number){digits, digits + 14, 0};
}

void __format_real(FILE *file, double value) {
  Format *format = &file->format;
  uint64_t bits = (Double){value}.bits, mantissa = bits << 12 >> 12;
  int exponent = bits >> 52 & 0x7FF, style = format->letter | 0x20, point = 0;
  unsigned prefix = __format_sign(format, bits >> 63);
  if (UNLIKELY(exponent == 0x7FF)) {
    format->flags &= ~FLAG_ZEROS;
    int after = __format_open(file, prefix, 3);
    NOT_UNROLLED
    for (uint32_t name = mantissa ? 'n' | 'a' << 8 | 'n' << 16 : 'i' | 'n' << 8 | 'f' << 16; name;
         name >>= 8)
      __format_put(file, in_case(format, (char)name));
    __format_repeat(file, ' ', after);
    return;
  }
  mantissa |= (uint64_t)(exponent != 0) << 52;
  exponent = mantissa ? (exponent ? exponent : 1) - 1023 : 0;
  unsigned places = format->precision < 0 ? 6 : format->precision;
  char mark = 'p';
  Number number;
  if (UNLIKELY(style == 'a')) {
    unsigned radix = '0' | in_case(format, 'x') << 8;
    prefix = prefix ? prefix | radix << 8 : radix;
    number = hexadecimal(format, mantissa);
    places = format->precision < 0 ? places_needed(&number, 0) : places;
  } else {
    places -= style == 'g' && places;
    int rounded = places < MOST_PLACES ? places : MOST_PLACES;
    number = expand(mantissa, exponent - 52, rounded + 1, style != 'f');
    round_at(&number, (style == 'f' ? 0 : number.highest) - rounded);
    bool is_plain =
        style == 'f' || (style == 'g' && number.highest >= -4 && number.highest <= (int)places);
    mark = is_plain ? 0 : 'e';
    exponent = point = is_plain ? 0 : number.highest;
    if (style == 'g')
      places = format->flags & FLAG_ALTERNATE ? places - (number.highest - point)
                                              : places_needed(&number, point);
  }
  put_number(file, number, prefix, point, places, mark, exponent);
}
