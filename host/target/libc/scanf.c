#include "file.h"
#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 79 };

typedef struct {
  FILE *file;
  int taken, width;
  char number[LONGEST_NUMBER + 1];
  int length;
} Scan;

static int peek(Scan *scan) {
  return scan->width ? ungetc(fgetc(scan->file), scan->file) : EOF;
}

static char take(Scan *scan) {
  scan->taken++, scan->width--;
  return (char)fgetc(scan->file);
}

static void skip_spaces(Scan *scan) {
  for (scan->width = INT_MAX; isspace(peek(scan));)
    take(scan);
}

// Adds up to `most` characters of the set to the number. Letters match in either case.
static bool accept(Scan *scan, const char *set, size_t set_size, int most) {
  int start = scan->length;
  while (most-- && scan->length < LONGEST_NUMBER && peek(scan) > 0 &&
         memchr(set, tolower(peek(scan)), set_size))
    scan->number[scan->length++] = take(scan);
  scan->number[scan->length] = '\0';
  return scan->length > start;
}

static bool scan_number(Scan *scan, char letter, int size, void *to) {
  static const char digits[] = "0123456789abcdef";
  bool is_real = strchr("aefg", letter);
  int base = letter == 'x' || letter == 'p' ? 16 : letter == 'o' ? 8 : 10;
  scan->length = 0;
  accept(scan, "+-", 2, 1);
  if (accept(scan, "0", 1, 1) && (is_real || letter == 'i' || base == 16))
    base = accept(scan, "x", 1, 1) ? 16 : letter == 'i' ? 8 : base;
  bool has_digits = accept(scan, digits, base, INT_MAX);
  if (is_real && accept(scan, ".", 1, 1))
    accept(scan, digits, base, INT_MAX);
  else if (is_real && !has_digits)
    accept(scan, "infaty", 6, 8);
  if (is_real && accept(scan, base == 16 ? "p" : "e", 1, 1))
    accept(scan, "+-", 2, 1), accept(scan, digits, 10, INT_MAX);
  char *end;
  union {
    unsigned long long integer;
    double wide;
    float narrow;
  } value;
  if (!is_real)
    value.integer = strtoull(scan->number, &end, base);
  else if (size == 8)
    value.wide = strtod(scan->number, &end);
  else
    value.narrow = strtof(scan->number, &end);
  if (to && end != scan->number)
    memcpy(to, &value, size);
  return end != scan->number;
}

// `set` follows the opening bracket, and `end` is the closing one.
static bool is_in_set(int c, const char *set, const char *end) {
  bool is_negated = *set == '^';
  for (set += is_negated; set < end; set++) {
    unsigned char low = *set;
    set += set + 2 < end && set[1] == '-' ? 2 : 0;
    if (c >= low && c <= (unsigned char)*set)
      return !is_negated;
  }
  return is_negated;
}

static bool scan_text(Scan *scan, char letter, const char **text, char *to) {
  const char *set = *text;
  if (letter == '[') {
    const char *end = strchr(set + 1 + (*set == '^'), ']');
    if (!end)
      return false;
    *text = end + 1;
  }
  int length = 0;
  for (int c; (c = peek(scan)) != EOF &&
              (letter == 'c' || (letter == 's' ? !isspace(c) : is_in_set(c, set, *text - 1)));
       length++) {
    take(scan);
    if (to)
      to[length] = (char)c;
  }
  if (to && length && letter != 'c')
    to[length] = '\0';
  return length;
}

// Returns how many values it stored, or -1 if the input does not match.
static int convert(Scan *scan, const char **text, va_list *arguments) {
  bool stores = **text != '*';
  int width = 0, size = 4, longs = 0;
  for (*text += !stores; isdigit(**text);)
    width = width * 10 + *(*text)++ - '0';
  for (; **text && strchr("hljztL", **text); ++*text)
    size /= 1 + (**text == 'h'), longs += (**text == 'l') + 2 * (**text == 'j' || **text == 'L');
  char letter = (char)tolower(*(*text)++);
  if (!letter)
    return -1;
  size = longs > !strchr("aefg", letter) ? 8 : size;
  void *to = stores ? va_arg(*arguments, void *) : NULL;
  if (letter == 'n') {
    if (to)
      memcpy(to, &(long long){scan->taken}, size);
    return 0;
  }
  if (letter != 'c' && letter != '[')
    skip_spaces(scan);
  scan->width = width ? width : letter == 'c' ? 1 : INT_MAX;
  return (strchr("sc[", letter) ? scan_text(scan, letter, text, to)
                                : scan_number(scan, letter, size, to))
             ? stores
             : -1;
}

int vfscanf(FILE *file, const char *text, va_list arguments) {
  Scan scan = {.file = file};
  int stored = 0;
  for (int step = 0; *text; stored += step) {
    char c = *text++;
    step = 0;
    scan.width = 1;
    if (isspace(c) || (c == '%' && *text == '%'))
      skip_spaces(&scan);
    if (c == '%' && *text != '%')
      step = convert(&scan, &text, &arguments);
    else if (!isspace(c))
      step = peek(&scan) == (unsigned char)c ? (take(&scan), text += c == '%', 0) : -1;
    if (step < 0)
      return !stored && feof(file) ? EOF : stored;
  }
  return stored;
}

int vsscanf(const char *from, const char *text, va_list arguments) {
  Buffer buffer = {(char *)from, strlen(from), 0};
  return vfscanf(&(FILE){.kind = STREAM_STRING, .buffer = &buffer, .reads = true}, text, arguments);
}

int vscanf(const char *text, va_list arguments) {
  return vfscanf(stdin, text, arguments);
}
int scanf(const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vscanf(text, arguments));
}
int fscanf(FILE *file, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vfscanf(file, text, arguments));
}
int sscanf(const char *from, const char *text, ...) {
  RETURN_WITH_ARGUMENTS(text, vsscanf(from, text, arguments));
}
