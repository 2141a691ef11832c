// Numbers from text.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static int digit_value(int c) {
  return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 36;
}

static const char *after_sign(const char *text, bool *is_negative) {
  while (isspace(*text))
    text++;
  *is_negative = *text == '-';
  return text + (*text == '-' || *text == '+');
}

static bool is_hexadecimal(const char *text) {
  return text[0] == '0' && tolower(text[1]) == 'x' && isxdigit(text[2]);
}

// A signed type also holds one more than `most`, negated.
static uint64_t parse_integer(const char *text, char **end, int base, uint64_t most,
                              bool is_signed) {
  bool is_negative, overflows = false;
  const char *at = after_sign(text, &is_negative);
  if ((!base || base == 16) && is_hexadecimal(at))
    at += 2, base = 16;
  base = base ? base : *at == '0' ? 8 : 10;
  uint64_t value = 0;
  for (; digit_value(*at) < base && base <= 36; text = ++at) {
    uint64_t low = (value & UINT32_MAX) * base + digit_value(*at),
             high = (value >> 32) * base + (low >> 32);
    overflows |= high >> 32;
    value = high << 32 | (low & UINT32_MAX);
  }
  if (end)
    *end = (char *)text;
  most += is_signed && is_negative;
  if (overflows || value > most) {
    errno = ERANGE;
    return is_signed && is_negative ? -most : most;
  }
  return is_negative ? -value : value;
}

long strtol(const char *text, char **end, int base) {
  return parse_integer(text, end, base, LONG_MAX, true);
}
long long strtoll(const char *text, char **end, int base) {
  return parse_integer(text, end, base, LLONG_MAX, true);
}
unsigned long strtoul(const char *text, char **end, int base) {
  return parse_integer(text, end, base, ULONG_MAX, false);
}
unsigned long long strtoull(const char *text, char **end, int base) {
  return parse_integer(text, end, base, ULLONG_MAX, false);
}
intmax_t strtoimax(const char *text, char **end, int base) {
  return strtoll(text, end, base);
}
uintmax_t strtoumax(const char *text, char **end, int base) {
  return strtoull(text, end, base);
}
int atoi(const char *text) {
  return strtol(text, NULL, 10);
}
long atol(const char *text) {
  return strtol(text, NULL, 10);
}
long long atoll(const char *text) {
  return strtoll(text, NULL, 10);
}

// Powers of ten are exact up to 10^22.
static double times_power_of_ten(double value, int exponent) {
  for (int step; exponent && value != 0 && !isinf(value); exponent -= step) {
    step = exponent > 22 ? 22 : exponent < -22 ? -22 : exponent;
    double power = 1;
    for (int i = abs(step); i; i--)
      power *= 10;
    value = step > 0 ? value * power : value / power;
  }
  return value;
}

// Leaves `end` alone if there is no number.
static double parse_magnitude(const char *at, const char **end) {
  int base = is_hexadecimal(at) ? 16 : 10, exponent = 0;
  uint64_t digits = 0;
  bool has_point = false, has_digit = false;
  for (at += base == 16 ? 2 : 0; digit_value(*at) < base || (*at == '.' && !has_point); at++) {
    bool has_room = !(digits >> 59);
    if (*at != '.') {
      digits = has_room ? digits * base + digit_value(*at) : digits | (*at != '0');
      exponent += (!has_room - has_point) * (base == 16 ? 4 : 1);
    }
    *(*at == '.' ? &has_point : &has_digit) = true;
  }
  if (!has_digit)
    return 0;
  *end = at;
  if (tolower(*at) == (base == 16 ? 'p' : 'e') && isdigit(at[1 + (at[1] == '-' || at[1] == '+')]))
    exponent += (int)parse_integer(at + 1, (char **)end, 10, 99999, true);
  double value = base == 16 ? ldexp(digits, exponent) : times_power_of_ten(digits, exponent);
  if (isinf(value) || (value == 0 && digits))
    errno = ERANGE;
  return value;
}

double strtod(const char *text, char **end) {
  bool is_negative;
  const char *at = after_sign(text, &is_negative);
  double value = parse_magnitude(at, &text);
  if (!strncasecmp(at, "inf", 3))
    value = INFINITY, text = at + (strncasecmp(at, "infinity", 8) ? 3 : 8);
  if (!strncasecmp(at, "nan", 3))
    value = NAN, text = at + 3;
  if (end)
    *end = (char *)text;
  return is_negative ? -value : value;
}

float strtof(const char *text, char **end) {
  return strtod(text, end);
}
long double strtold(const char *text, char **end) {
  return strtod(text, end);
}
double atof(const char *text) {
  return strtod(text, NULL);
}
