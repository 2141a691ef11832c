// Floats as text. Every digit is exact: the value is first written out in full, in decimal.
#include "../bits.h"
#include "format.h"

enum { MOST_DIGITS = 770, MOST_PLACES = 1074 }; // only zeros follow

// The digits, lowest first, and the power that the lowest stands for.
static _Thread_local uint8_t digits[MOST_DIGITS];
static _Thread_local int count, lowest;

static void multiply(uint32_t factor, uint32_t carry) {
  for (int i = 0; i < count || carry; i++) {
    carry += i < count ? digits[i] * factor : (count++, 0);
    digits[i] = carry % 10;
    carry /= 10;
  }
}

// Halving is multiplying by five and moving the point.
static void expand(uint64_t mantissa, int exponent) {
  for (; exponent < 0 && mantissa && !(mantissa & 1); exponent++)
    mantissa >>= 1;
  count = 0;
  for (int at = 48; at >= 0; at -= 16)
    multiply(1 << 16, (uint16_t)(mantissa >> at));
  lowest = exponent < 0 && count ? exponent : 0;
  for (int left = exponent < 0 ? -exponent : exponent; left && count;) {
    uint32_t factor = 1;
    for (; left && factor < 1 << 25; left--)
      factor *= exponent < 0 ? 5 : 2;
    multiply(factor, 0);
  }
}

static int digit_at(int power) {
  return power >= lowest && power < lowest + count ? digits[power - lowest] : 0;
}

static int highest(void) {
  return count ? lowest + count - 1 : 0;
}

// To the nearest multiple of that power of the base, or to the even one.
static void round_at(int power, int base) {
  bool rounds_up = digit_at(power) & 1 || digit_at(power - 1) > base / 2;
  for (int below = lowest; below < power - 1 && below <= highest(); below++)
    rounds_up |= digit_at(below) != 0;
  rounds_up &= digit_at(power - 1) >= base / 2;
  for (int i = power - lowest; rounds_up; i++) {
    int digit = i < count ? digits[i] + 1 : (count++, 1);
    digits[i] = (rounds_up = digit == base) ? 0 : digit;
  }
}

static void put_letter(FILE *file, char c) {
  __format_put(file, c >= 'a' && file->format.letter < 'a' ? c - ('a' - 'A') : c);
}

// The point follows the digit for `point`. `mark` is the exponent's letter, or 0.
static void put_digits(FILE *file, unsigned prefix, int point, unsigned places, char mark,
                       int exponent) {
  int first = highest() > point ? highest() : point, size = exponent < 0 ? -exponent : exponent;
  bool has_point = places || file->format.flags & FLAG_ALTERNATE;
  int unit = mark == 'e' ? 10 : 1, tail = !mark ? 0 : mark == 'e' ? 4 : 3;
  for (; mark && unit * 10 <= size; unit *= 10)
    tail++;
  int after = __format_open(file, prefix, first - point + 1 + has_point + places + tail);
  int shown = places < MOST_PLACES ? places : MOST_PLACES;
  for (int power = first; power >= point - shown; power--) {
    int digit = digit_at(power);
    put_letter(file, digit + (digit < 10 ? '0' : 'a' - 10));
    if (power == point && has_point)
      put_letter(file, '.');
  }
  __format_repeat(file, '0', places - shown);
  if (mark)
    put_letter(file, mark), put_letter(file, exponent < 0 ? '-' : '+');
  for (; mark && unit; unit /= 10)
    put_letter(file, '0' + size / unit % 10);
  __format_repeat(file, ' ', after);
}

static int without_zeros(int point, unsigned given) {
  int places = given < MOST_PLACES ? given : MOST_PLACES;
  while (places && !digit_at(point - places))
    places--;
  return places;
}

static void put_hexadecimal(FILE *file, unsigned sign, uint64_t mantissa, int exponent) {
  const Format *format = &file->format;
  unsigned prefix = '0' | (format->letter + ('x' - 'a')) << 8;
  lowest = -13;
  for (count = 0; count < 14; count++)
    digits[count] = mantissa >> 4 * count & 15;
  int places = format->precision < 0 ? without_zeros(0, 13) : format->precision;
  if (places < 13)
    round_at(-places, 16);
  put_digits(file, sign ? sign | prefix << 8 : prefix, 0, places, 'p',
             mantissa ? exponent + 52 : 0);
}

static void put_decimal(FILE *file, unsigned sign, char style) {
  const Format *format = &file->format;
  unsigned places = format->precision < 0 ? 6 : format->precision;
  places -= style == 'g' && places;
  if (places < MOST_PLACES)
    round_at((style == 'f' ? 0 : highest()) - (int)places, 10);
  bool is_plain = style == 'f' || (style == 'g' && highest() >= -4 && highest() <= (int)places);
  int point = is_plain ? 0 : highest();
  if (style == 'g') {
    places -= highest() - point;
    places = format->flags & FLAG_ALTERNATE ? places : without_zeros(point, places);
  }
  put_digits(file, sign, point, places, is_plain ? 0 : 'e', point);
}

void __format_real(FILE *file, double value) {
  Format *format = &file->format;
  uint64_t bits = (Double){value}.bits, mantissa = bits << 12 >> 12;
  int exponent = bits >> 52 & 0x7FF;
  unsigned sign = __format_sign(format, bits >> 63);
  if (exponent == 0x7FF) {
    format->flags &= ~FLAG_ZEROS;
    int after = __format_open(file, sign, 3);
    for (const char *name = mantissa ? "nan" : "inf"; *name; name++)
      put_letter(file, *name);
    __format_repeat(file, ' ', after);
    return;
  }
  mantissa |= (uint64_t)(exponent != 0) << 52;
  exponent = (exponent ? exponent : 1) - 1075;
  if ((format->letter | 0x20) == 'a') {
    put_hexadecimal(file, sign, mantissa, exponent);
  } else {
    expand(mantissa, exponent);
    put_decimal(file, sign, format->letter | 0x20);
  }
}
