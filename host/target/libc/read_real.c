// Floats from text, correctly rounded. The digits become one long integer, which is scaled exactly
// until it is the mantissa. Only a short cut uses float arithmetic.
#include "bits.h"
#include "reader.h"
#include "runtime.h"
#include <errno.h>
#include <stdlib.h>

// A value halfway between two doubles has at most 768 digits. Later ones can only break a tie.
enum { LIMBS_OF_DIGITS = 82, MOST_LIMBS = 90 };

// No float has a binary exponent beyond the first. Nor can the digits bring one back from the
// second.
enum { OUT_OF_RANGE = 1100, FAR_OUT_OF_RANGE = 8000 };

static _Thread_local uint32_t limbs[MOST_LIMBS]; // the lowest first
static _Thread_local int count;
static _Thread_local bool has_remainder; // the true value is a little more

__attribute__((noinline)) static void multiply(uint32_t factor, uint32_t carry) {
  uint64_t product = carry;
  NOT_UNROLLED
  for (uint32_t *at = limbs, *end = at + count; at != end; at++, product >>= 32)
    *at = product += (uint64_t)*at * factor;
  if (product)
    limbs[count++] = product;
}

// By halves of limbs. `inverse` is UINT32_MAX / divisor.
static void divide(uint32_t divisor, uint32_t inverse) {
  uint32_t rest = 0;
  NOT_UNROLLED
  for (uint32_t *at = limbs + count; at-- != limbs;) {
    uint32_t limb = *at;
    for (int half = 0; half < 2; half++) {
      rest = rest << 16 | limb >> 16;
      uint32_t digit = high_product(rest, inverse);
      rest -= digit * divisor;
      bool is_short = rest >= divisor;
      rest -= -is_short & divisor;
      limb = limb << 16 | (digit + is_short);
    }
    *at = limb;
  }
  count -= count && !limbs[count - 1];
  has_remainder |= rest != 0;
}

static void scale_by_fives(int power) {
  enum { MOST = 6 };
  static const uint16_t fives[] = {1, 5, 25, 125, 625, 3125, 15625};
  for (int left = abs(power); left > 0; left -= MOST) {
    uint32_t factor = fives[left < MOST ? left : MOST];
    power > 0 ? multiply(factor, 0)
              : divide(factor, left < MOST ? UINT32_MAX / factor : UINT32_MAX / 15625);
  }
}

__attribute__((noinline)) static void shift_left(int bits) {
  for (; bits > 0; bits -= 31)
    multiply(1U << (bits < 31 ? bits : 31), 0);
}

// The number, shifted right by so many bits or left by their negative, must fit two limbs.
static uint64_t shifted_right(int bits) {
  int dropped = bits > 0 ? (bits + 31) / 32 : 0;
  shift_left(32 * dropped - bits);
  uint64_t kept = 0;
  NOT_UNROLLED
  for (int i = count - 1; i >= 0; i--)
    if (i >= dropped)
      kept = kept << 32 | limbs[i];
    else
      has_remainder |= limbs[i] != 0;
  return kept;
}

__attribute__((noinline)) static int bit_length(void) {
  return 32 * count - __builtin_clz(limbs[count - 1]);
}

// Returns the power of the base that the limbs are to be multiplied by.
static int read_digits(Reader *reader, int base) {
  int exponent = 0;
  count = has_remainder = 0;
  for (bool has_point = false;;) {
    Digits digits = __read_digits(reader, base);
    if (LIKELY(count < LIMBS_OF_DIGITS)) {
      multiply(digits.scale, digits.value);
      exponent -= has_point ? digits.count : 0;
    } else {
      has_remainder |= digits.value != 0;
      exponent += has_point ? 0 : digits.count;
    }
    if (UNLIKELY(digits.scale >= FULL_SCALE))
      continue;
    bool has_digits = reader->matched == reader->taken && reader->matched;
    if (has_point || !__accept(reader, '.'))
      return exponent;
    has_point = true;
    reader->matched += has_digits;
  }
}

static int read_exponent(Reader *reader) {
  bool is_negative = __read_sign(reader);
  enum { PLENTY = 1 << 29 };
  uint64_t value = 0;
  Digits digits;
  do {
    digits = __read_digits(reader, 10);
    value = (uint64_t)(uint32_t)value * digits.scale + digits.value;
    value = value < PLENTY ? value : PLENTY;
  } while (digits.scale >= FULL_SCALE);
  return is_negative ? -(int)value : (int)value;
}

// The bits of the float nearest to limbs * 5^fives * 2^twos, or more than infinity's. Its mantissa
// has `precision` bits, and its smallest step is 2^least.
static uint64_t nearest(int fives, int twos, int precision, int least) {
  int length = bit_length();
  int magnitude = abs(twos) > FAR_OUT_OF_RANGE ? twos : length + twos + fives * 2378 / 1024;
  if (abs(magnitude) > OUT_OF_RANGE) {
    errno = ERANGE;
    return magnitude > 0 ? UINT64_MAX : 0;
  }
  int shift = precision + 3 - fives * 7 / 3 - length; // so that enough survives the division
  if (fives < 0 && shift > 0)
    shift_left(shift), twos -= shift;
  scale_by_fives(fives);
  int step = bit_length() + twos - precision;
  step = step > least ? step : least;
  uint64_t halves = shifted_right(step - twos - 1);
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
  while (__read_digits(reader, 36).count || __accept(reader, '_'))
    ;
  reader->matched = __accept(reader, ')') ? reader->taken : matched;
}

// If the digits and the power of ten are both floats exactly, one operation rounds as it should.
// Gives 0 if they are not.
static uint64_t short_cut(int power, bool is_single) {
  static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  if (__for_size || count > 2 || power > 0 || power < (is_single ? -10 : -15))
    return 0;
  uint32_t low = limbs[0], high = count == 2 ? limbs[1] : 0;
  if (is_single)
    return high || low >> 24 ? 0 : (Single){(float)(int32_t)low / (float)tens[-power]}.bits;
  if (high >> 21)
    return 0;
  double whole = UNLIKELY(high || low >> 31) ? (double)((uint64_t)high << 32 | low) : (int32_t)low;
  return (Double){power ? whole / tens[-power] : whole}.bits;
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
  bool is_hexadecimal = __read_zero(reader) && __accept(reader, 'x');
  int exponent = read_digits(reader, is_hexadecimal ? 16 : 10) * (is_hexadecimal ? 4 : 1);
  if (reader->matched && reader->matched == reader->taken &&
      __accept(reader, is_hexadecimal ? 'p' : 'e'))
    exponent += read_exponent(reader);
  uint64_t bits = count && !is_hexadecimal ? short_cut(exponent, precision < 32) : 0;
  if (UNLIKELY(!bits) && count)
    bits = nearest(is_hexadecimal ? 0 : exponent, exponent, precision, least);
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
