// The conversions of printf and wprintf, apart from floats.
#include "format.h"
#include "../multibyte.h"
#include "../reader.h"
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

static bool makes_wide(const Format *format) {
  return __prints_wide && format->is_wide;
}

__attribute__((noinline)) void __format_put(FILE *file, int c) {
  file->format.written++;
  if (makes_wide(&file->format))
    __put_wide(file, c);
  else
    __put(file, (char)c);
}

// Counts so many bytes as written and says where they go, if they can go straight into the buffer.
static bool reserve(FILE *file, size_t count, char **to) {
  size_t held = file->held;
  if (__for_size || makes_wide(&file->format) || UNLIKELY(count > file->room - held))
    return false;
  *to = file->buffer + held;
  file->held = held + count;
  file->format.written += count;
  return true;
}

__attribute__((noinline)) void __format_write(FILE *file, const char *text, const char *end) {
  char *to;
  if (reserve(file, end - text, &to))
    __copy_text(to, text, end);
  else
    while (text != end)
      __format_put(file, *text++);
}

// What a full string cannot take is only counted.
static void repeat_slowly(FILE *file, char c, int count) {
  for (; count > 0 && !file->call_has_failed; count--)
    __format_put(file, c);
  if (count > 0)
    file->format.written = (file->format.written + count) | (file->format.written & INT_MIN);
}

__attribute__((noinline)) void __format_fill(FILE *file, char c, int count) {
  char *to;
  if (LIKELY(count - 1U < 1 << 16) && reserve(file, count, &to)) {
    NOT_UNROLLED
    for (const char *end = to + count; to != end;)
      *to++ = c;
  } else {
    repeat_slowly(file, c, count);
  }
}

__attribute__((noinline)) int __format_pad(FILE *file, unsigned prefix, unsigned length) {
  unsigned width = file->format.width, side = file->format.flags & (FLAG_LEFT | FLAG_ZEROS);
  for (unsigned rest = prefix; UNLIKELY(rest); rest >>= 8)
    length++;
  int spare = (int)(width - length) & -(int)(~length >> 31); // none, if it is negative
  if (LIKELY(!side))
    __format_fill(file, ' ', spare);
  for (; UNLIKELY(prefix); prefix >>= 8)
    __format_put(file, prefix & 0xFF);
  if (side == FLAG_ZEROS)
    __format_fill(file, '0', spare);
  return spare * (side & FLAG_LEFT);
}

// Divides 16 bits at a time, which needs no long division.
static unsigned take_digit(uint64_t *value, unsigned base) {
  uint32_t high = *value >> 32, low = *value, rest = 0;
  if (high) {
    uint32_t middle = high % base << 16 | low >> 16;
    low = middle % base << 16 | (uint16_t)low;
    rest = middle / base << 16;
    high /= base;
  }
  *value = (uint64_t)high << 32 | rest | low / base;
  return low % base;
}

// Writes the digits before `at`, and returns the first. Zero has none.
static char *digits_of(uint64_t value, unsigned base, int letter, char *at) {
  while (value) {
    bool divides = __for_size || base == 10;
    unsigned digit = divides ? take_digit(&value, __for_size ? base : 10) : value & (base - 1);
    value >>= divides ? 0 : 3 + (base >> 4);
    *--at = (char)(digit + '0' + (-(digit > 9) & ('A' - '9' - 1 + (letter & 0x20))));
  }
  return at;
}

static void put_integer(FILE *file, uint64_t value, unsigned base, unsigned prefix) {
  Format *format = &file->format;
  int letter = format->letter, precision = format->precision;
  if (UNLIKELY(format->flags & FLAG_ALTERNATE || letter == 'p') && base == 16 && value)
    prefix = '0' | (letter == 'p' ? 'x' : letter) << 8;
  char *end = format->digits + sizeof format->digits, *first = digits_of(value, base, letter, end);
  int count = end - first, zeros = !count;
  if (UNLIKELY(precision >= 0)) {
    format->flags &= ~FLAG_ZEROS;
    zeros = precision > count ? precision - count : 0;
  }
  if (UNLIKELY(base == 8) && format->flags & FLAG_ALTERNATE)
    zeros += !zeros;
  int after = __format_open(file, prefix, zeros + count);
  __format_repeat(file, '0', zeros);
  __format_write(file, first, end);
  __format_repeat(file, ' ', after);
}

// Takes a character from text that is wide, or multibyte for a wide format. Gives what the format
// makes of it, packed as by __encode(); or -1.
static int recode(const Format *format, const char **text, bool is_wide) {
  int c = DECODE_INCOMPLETE;
  if (is_wide) {
    c = *(const wchar_t *)*text;
    *text += sizeof(wchar_t);
    return makes_wide(format) ? c : __encode(c);
  }
  for (mbstate_t state = {0}; makes_wide(format) && c == DECODE_INCOMPLETE;)
    c = __decode(&state, *(*text)++);
  return c;
}

static bool put_recoded(FILE *file, const char *text, bool is_wide) {
  const Format *format = &file->format;
  unsigned most = format->precision < 0 ? UINT_MAX : (unsigned)format->precision, length = 0;
  for (const char *at = text; length < most;) {
    int c = recode(format, &at, is_wide), size = makes_wide(format) ? 1 : encoded_length(c);
    if (c == -1)
      return false;
    if (!c || length + size > most)
      break;
    length += size;
  }
  int after = __format_open(file, 0, length);
  for (unsigned c = 0; length; length--, c = makes_wide(format) ? 0 : c >> 8)
    __format_put(file, c = c ? c : (unsigned)recode(format, &text, is_wide));
  __format_repeat(file, ' ', after);
  return true;
}

static bool put_string(FILE *file, const char *text, bool is_wide) {
  if ((__converts_wide && is_wide) || makes_wide(&file->format))
    return put_recoded(file, text, is_wide);
  const char *end = text + strnlen(text, file->format.precision);
  int after = __format_open(file, 0, end - text);
  __format_write(file, text, end);
  __format_repeat(file, ' ', after);
  return true;
}

static bool put_character(FILE *file, int c, bool is_wide) {
  bool encodes = __converts_wide && is_wide && !makes_wide(&file->format);
  bool decodes = !is_wide && makes_wide(&file->format);
  c = encodes ? __encode(c) : decodes ? btowc((unsigned char)c) : c;
  if ((encodes || decodes) && c == -1)
    return errno = EILSEQ, false;
  int length = encodes ? encoded_length(c) : 1, after = __format_open(file, 0, length);
  for (; length; length--, c >>= 8)
    __format_put(file, c);
  __format_repeat(file, ' ', after);
  return true;
}

static bool is_real(int letter) {
  return (letter | 0x20) == 'a' || ((letter | 0x20) >= 'e' && (letter | 0x20) <= 'g');
}

// The apostrophe asks for the locale's groups of digits, and there are none.
static int flag_of(int c) {
  static const uint8_t flags[] = {[0] = FLAG_SPACE,           ['#' - ' '] = FLAG_ALTERNATE,
                                  ['\'' - ' '] = FLAG_GROUPS, ['+' - ' '] = FLAG_PLUS,
                                  ['-' - ' '] = FLAG_LEFT,    ['0' - ' '] = FLAG_ZEROS};
  return (unsigned)c - ' ' < sizeof flags ? flags[c - ' '] : 0;
}

#define NEXT() character_at(text, at++, makes_wide(format))

// Whether the format has a conversion such as %2$lld or %2$f, which takes two words from that
// place.
static bool is_double_word(const Format *format, const void *text, int place) {
  for (int at = 0, c; (c = NEXT());) {
    if (c != '%')
      continue;
    int number = 0, longs = 0;
    while (isdigit(c = NEXT()))
      number = number * 10 + c - '0';
    for (; c == '$' || (number && c && (!isalpha(c) || c == 'l')); c = NEXT())
      longs += c == 'l';
    if (number == place && (longs > 1 || c == 'j' || c == 'q' || c == 'L' || is_real(c)))
      return true;
    at -= !c;
  }
  return false;
}

// Here a va_list is a pointer, which a function can return.
static va_list skip_to(const Format *format, const void *text, int place, va_list arguments) {
  for (int passed = 1; passed < place; passed++)
    is_double_word(format, text, passed) ? va_arg(arguments, uint64_t)
                                         : va_arg(arguments, unsigned);
  return arguments;
}

typedef struct {
  int value, at; // after the character that follows it
} Count;

// Reads the number that starts before `at`. One that is too large makes the result too long.
static Count read_count(Format *format, const void *text, int at) {
  unsigned count = 0, lost = 0;
  at--;
  for (int c; isdigit(c = NEXT());) {
    lost |= count >> 28; // below that, the next count fits a word
    count = count * 10 + c - '0';
  }
  if (UNLIKELY(lost | count >> 31))
    format->written = INT_MIN, count = 0;
  return (Count){(int)count, at};
}

#define CHARACTER_BEFORE(at) character_at(text, (at) - 1, makes_wide(format))

// A width or a precision: digits, a star, or a star with the place of its argument.
#define COUNT()                                                                                    \
  ({                                                                                               \
    Count count = read_count(format, text, at + (c == '*'));                                       \
    if (UNLIKELY(c == '*')) {                                                                      \
      bool has_place = __numbers_arguments && count.value;                                         \
      va_list from = has_place ? skip_to(format, text, count.value, first) : arguments;            \
      count = (Count){va_arg(from, int),                                                           \
                      has_place ? count.at + (CHARACTER_BEFORE(count.at) == '$') : at + 1};        \
      arguments = has_place ? arguments : from;                                                    \
    }                                                                                              \
    at = count.at, c = CHARACTER_BEFORE(at);                                                       \
    count.value;                                                                                   \
  })

int __format(FILE *file, const void *text, bool is_wide, va_list arguments) {
  Format *format = &file->format;
  va_list first = arguments;
  format->written = 0;
  format->is_wide = is_wide;
  for (int at = 0, c; (int)format->written >= 0;) {
    if (!__for_size && !makes_wide(format))
      arguments = __format_quickly(file, text, &at, arguments);
    if (LIKELY(!(c = NEXT())))
      break;
    if (c != '%' || UNLIKELY((c = NEXT()) == '%')) {
      __format_put(file, c);
      continue;
    }
    int start = at - 2, flags = 0, width = 0, precision = -1, size = 4, longs = 0;
    if (UNLIKELY(c <= '9')) {
      if (__numbers_arguments) {
        Count place = read_count(format, text, at);
        if (CHARACTER_BEFORE(place.at) == '$')
          arguments = skip_to(format, text, place.value, first), at = place.at, c = NEXT();
      }
      for (int flag; UNLIKELY(flag = flag_of(c)); c = NEXT())
        flags |= flag;
      width = COUNT(); // NOLINT(clang-analyzer-valist.Uninitialized)
      if (UNLIKELY(width < 0))
        flags |= FLAG_LEFT, width = (int)-(unsigned)width;
      if (UNLIKELY(c == '.')) {
        c = NEXT();
        precision = COUNT(); // NOLINT(clang-analyzer-valist.Uninitialized)
      }
    }
    for (; UNLIKELY(is_length_letter(c)); c = NEXT())
      size = c == 'h' ? size / 2 : (c == 'l' ? longs++ : c < 't') ? 8 : size;
    format->flags = flags;
    format->width = width;
    format->precision = precision;
    format->letter = c;
    int small = c | 0x20;
    bool is_signed = c == 'd' || c == 'i';
    unsigned base = is_signed || c == 'u' ? 10 : small == 'x' || c == 'p' ? 16 : c == 'o' ? 8 : 0;
    if (LIKELY(base)) {
      uint32_t low = va_arg(arguments, uint32_t), high;
      if (UNLIKELY(size < 4))
        low = is_signed ? (uint32_t)((int32_t)(low << (-8 * size & 31)) >> (-8 * size & 31))
                        : low & ((1U << 8 * size) - 1);
      high = UNLIKELY(size == 8) ? va_arg(arguments, uint32_t) : -(low >> 31 & is_signed);
      uint64_t value = (uint64_t)high << 32 | low;
      unsigned prefix = 0;
      if (UNLIKELY(high >> 31 | (flags & (FLAG_PLUS | FLAG_SPACE))) && is_signed) {
        prefix = __format_sign(format, high >> 31);
        value = high >> 31 ? -value : value;
      }
      put_integer(file, value, base, prefix);
    } else if (small == 's' || small == 'c') {
      format->flags &= ~FLAG_ZEROS;
      if (!(small == 's' ? put_string(file, va_arg(arguments, const char *), longs || c == 'S')
                         : put_character(file, va_arg(arguments, int), longs || c == 'C')))
        return -1;
    } else if (c == 'n') {
      char *count = va_arg(arguments, char *);
      for (unsigned written = format->written; size; size--, written >>= 8)
        *count++ = (char)written;
    } else if (__prints_reals && is_real(c)) {
      __format_real(file, va_arg(arguments, double));
    } else if (c) {
      __format_put(file, '%'); // it is no conversion, so the rest is plain text
      at = start + 1;
    } else {
      return errno = EINVAL, -1;
    }
  }
  return format->written > INT_MAX ? errno = EOVERFLOW, -1 : (int)format->written;
}
