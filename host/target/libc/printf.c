#include "format.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

__attribute__((noinline)) void __format_put(Format *format, char c) {
  __put(format->file, c);
  format->written++;
}

__attribute__((noinline)) void __format_repeat(Format *format, char c, int count) {
  while (count-- > 0)
    __format_put(format, c);
}

int __format_open(Format *format, const char *prefix, int length) {
  int spare = format->width - length - (int)strlen(prefix);
  if (!(format->flags & (FLAG_LEFT | FLAG_ZEROS)))
    __format_repeat(format, ' ', spare);
  while (*prefix)
    __format_put(format, *prefix++);
  if ((format->flags & (FLAG_LEFT | FLAG_ZEROS)) == FLAG_ZEROS)
    __format_repeat(format, '0', spare);
  return format->flags & FLAG_LEFT ? spare : 0;
}

const char *__format_sign(const Format *format, bool is_negative) {
  return is_negative                  ? "-"
         : format->flags & FLAG_PLUS  ? "+"
         : format->flags & FLAG_SPACE ? " "
                                      : "";
}

static void put_field(Format *format, const char *prefix, int zeros, const char *text, int length) {
  int after = __format_open(format, prefix, zeros + length);
  __format_repeat(format, '0', zeros);
  while (length--)
    __format_put(format, *text++);
  __format_repeat(format, ' ', after);
}

// Divides 16 bits at a time, which needs no long division.
static unsigned take_digit(uint64_t *value, unsigned shift) {
  unsigned rest = *value & ((1 << shift) - 1);
  uint64_t quotient = 0;
  for (int at = *value >> 32 ? 48 : 16; !shift && at >= 0; at -= 16) {
    rest = rest << 16 | (uint16_t)(*value >> at);
    quotient = quotient << 16 | rest / 10;
    rest %= 10;
  }
  *value = shift ? *value >> shift : quotient;
  return rest;
}

static void put_integer(Format *format, uint64_t value, const char *prefix) {
  static char digits[22];
  char letter = format->letter, *end = digits + sizeof digits, *first = end;
  unsigned shift = letter == 'o' ? 3 : letter == 'x' || letter == 'X' || letter == 'p' ? 4 : 0;
  if (shift == 4 && value && (format->flags & FLAG_ALTERNATE || letter == 'p'))
    prefix = letter == 'X' ? "0X" : "0x";
  while (value) {
    unsigned digit = take_digit(&value, shift);
    *--first = (char)(digit + (digit < 10 ? '0' : letter == 'X' ? 'A' - 10 : 'a' - 10));
  }
  if (format->precision >= 0)
    format->flags &= ~FLAG_ZEROS;
  int zeros = (format->precision < 0 ? 1 : format->precision) - (end - first);
  put_field(format, prefix, zeros > 0 ? zeros : letter == 'o' && format->flags & FLAG_ALTERNATE,
            first, end - first);
}

static int read_count(const char **text, va_list *arguments) {
  int count = 0;
  if (**text == '*')
    return ++*text, va_arg(*arguments, int);
  while (isdigit(**text))
    count = count * 10 + *(*text)++ - '0';
  return count;
}

// Returns the size of an integer argument.
static int read_format(Format *format, const char **text, va_list *arguments) {
  static const char flags[] = "-+ #0";
  format->flags = 0;
  for (const char *flag; **text && (flag = strchr(flags, **text)); ++*text)
    format->flags |= 1 << (flag - flags);
  if ((format->width = read_count(text, arguments)) < 0)
    format->width = -format->width, format->flags |= FLAG_LEFT;
  format->precision = **text == '.' ? (++*text, read_count(text, arguments)) : -1;
  int size = 4;
  for (; **text && strchr("hljztL", **text); ++*text)
    size = **text == 'h'                                            ? size / 2
           : **text == 'j' || (**text == 'l' && (*text)[-1] == 'l') ? 8
                                                                    : size;
  format->letter = **text;
  *text += **text != '\0';
  return size;
}

static void convert(Format *format, int size, va_list *arguments) {
  char letter = format->letter;
  if (letter == 's' || letter == 'c') {
    static char c;
    const char *text =
        letter == 's' ? va_arg(*arguments, const char *) : (c = (char)va_arg(*arguments, int), &c);
    put_field(format, "", 0, text, letter == 'c' ? 1 : (int)strnlen(text, format->precision));
  } else if (letter == 'n') {
    int64_t written = format->written;
    memcpy(va_arg(*arguments, void *), &written, size);
  } else if (letter && strchr("diuoxXp", letter)) {
    bool is_signed = letter == 'd' || letter == 'i';
    uint64_t top = (size == 8 ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned))
                   << (64 - 8 * size);
    bool is_negative = is_signed && top >> 63;
    put_integer(format, (is_negative ? -top : top) >> (64 - 8 * size),
                is_signed ? __format_sign(format, is_negative) : "");
  } else if (letter && strchr("eEfFgGaA", letter)) {
    __format_real(format, va_arg(*arguments, double));
  } else if (letter) {
    __format_put(format, letter);
  }
}

__attribute__((noinline)) int vfprintf(FILE *file, const char *text, va_list given) {
  static Format format; // printf calls nothing that could call it
  static va_list arguments;
  format = (Format){.file = file};
  va_copy(arguments, given);
  while (*text)
    if (*text++ == '%')
      convert(&format, read_format(&format, &text, &arguments), &arguments);
    else
      __format_put(&format, text[-1]);
  __end_output(file);
  return file->has_failed ? EOF : format.written;
}

int vsnprintf(char *to, size_t size, const char *text, va_list arguments) {
  static Buffer buffer;
  static FILE file;
  buffer = (Buffer){to, 0, size ? size - 1 : 0};
  file = (FILE){.kind = STREAM_STRING, .buffer = &buffer, .writes = true};
  int length = vfprintf(&file, text, arguments);
  if (size)
    to[buffer.size] = '\0';
  return length;
}

int vsprintf(char *to, const char *text, va_list arguments) {
  return vsnprintf(to, SIZE_MAX, text, arguments);
}
int vprintf(const char *text, va_list arguments) {
  return vfprintf(stdout, text, arguments);
}

int printf(const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vprintf(text, arguments));
}
int fprintf(FILE *file, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vfprintf(file, text, arguments));
}
int sprintf(char *to, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vsprintf(to, text, arguments));
}
int snprintf(char *to, size_t size, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vsnprintf(to, size, text, arguments));
}
