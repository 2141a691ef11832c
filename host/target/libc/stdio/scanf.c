// scanf and wscanf.
#include "../multibyte.h"
#include "../reader.h"
#include "stream.h"
#include <ctype.h>
#include <errno.h>
#include <limits.h>

typedef struct {
  Reader reader;
  const void *format;
  size_t at;
} Scan;

static bool reads_wide(const Scan *scan) {
  return __has_wide_text && scan->reader.is_wide;
}

static int format_at(const Scan *scan, size_t at) {
  return character_at(scan->format, at, scan->reader.is_wide);
}

static void store(void *to, uint64_t value, int size) {
  if (size == 1)
    *(uint8_t *)to = value;
  else if (size == 2)
    *(uint16_t *)to = value;
  else if (size == 4)
    *(uint32_t *)to = value;
  else
    *(uint64_t *)to = value;
}

// What was taken cannot be put back, so all of it must belong to the number.
static bool scan_number(Reader *reader, int letter, int size, bool is_long, void *to) {
  size_t start = reader->taken;
  bool is_signed = letter == 'd' || letter == 'i';
  int base = letter == 'i'                    ? 0
             : letter == 'd' || letter == 'u' ? 10
             : letter == 'o'                  ? 8
             : letter == 'x' || letter == 'p' ? 16
                                              : -1;
  uint64_t value;
  if (base >= 0) {
    value =
        __read_integer(reader, base, (size == 8 ? UINT64_MAX : UINT32_MAX) >> is_signed, is_signed);
  } else if (__scans_reals && (letter == 'a' || (letter >= 'e' && letter <= 'g'))) {
    size = is_long ? 8 : size;
    value = __read_real(reader, size != 8);
  } else {
    return false;
  }
  if (reader->taken == start || reader->matched != reader->taken)
    return false;
  if (to)
    store(to, value, size);
  return true;
}

// The set starts at `at`, and its closing bracket has just been passed.
static bool is_in_set(const Scan *scan, size_t at, int c) {
  size_t end = scan->at - 1;
  bool is_negated = format_at(scan, at) == '^';
  for (at += is_negated; at < end; at++) {
    int low = format_at(scan, at);
    if (at + 2 < end && format_at(scan, at + 1) == '-' && format_at(scan, at + 2) >= low)
      at += 2;
    if (c >= low && c <= format_at(scan, at))
      return !is_negated;
  }
  return is_negated;
}

static bool pass_set(Scan *scan) {
  scan->at += format_at(scan, scan->at) == '^';
  scan->at += format_at(scan, scan->at) == ']';
  for (int c = 0; c != ']'; scan->at++)
    if (!(c = format_at(scan, scan->at)))
      return false;
  return true;
}

// Stores a character of the input as bytes or as a wide one, and returns where the next goes.
static char *store_character(const Scan *scan, char *to, int c, bool is_long) {
  if (is_long)
    return *(wchar_t *)to = c, to + sizeof(wchar_t);
  for (int left = reads_wide(scan) ? encoded_length(c) : 1; left; left--, c >>= 8)
    *to++ = (char)c;
  return to;
}

static bool scan_text(Scan *scan, int letter, bool is_long, char *to) {
  Reader *reader = &scan->reader;
  size_t set = scan->at, start = reader->taken;
  if (letter == '[' && !pass_set(scan))
    return false;
  if (!__for_size && letter == 's' && to && !is_long && !reads_wide(scan) && !reader->file) {
    const char *text = reader->text;
    size_t at = start, limit = reader->limit;
    for (unsigned char c; at != limit && (LIKELY((c = text[at]) > ' ') || (c && !isspace(c))); at++)
      *to++ = (char)c;
    reader->taken = at;
  }
  mbstate_t state = {0};
  for (int c; (c = __peek(reader)) != EOF &&
              (letter == 'c' || (letter == 's' ? !isspace(c) : is_in_set(scan, set, c)));) {
    __take(reader);
    if (is_long != reads_wide(scan) && (c = is_long ? __decode(&state, c) : __encode(c)) == -1)
      return false;
    if (is_long && c == DECODE_INCOMPLETE)
      reader->limit += reader->limit != SIZE_MAX; // the width counts characters
    else if (to)
      to = store_character(scan, to, c, is_long);
  }
  if (is_long && !mbsinit(&state))
    return errno = EILSEQ, false;
  if (reader->taken == start || (letter == 'c' && reader->taken != reader->limit))
    return false;
  if (to && letter != 'c')
    store_character(scan, to, 0, is_long);
  return true;
}

// Here a va_list is a pointer, which a function can return.
static va_list skip(va_list arguments, int count) {
  while (count-- > 0)
    (void)va_arg(arguments, void *);
  return arguments;
}

#define NEXT() format_at(scan, scan->at++)

static int scan_all(Scan *scan, va_list arguments) {
  Reader *reader = &scan->reader;
  va_list first = arguments;
  int stored = 0;
  for (int c; (c = NEXT());) {
    if (isspace(c)) {
      __skip_spaces(reader);
      continue;
    }
    bool converts = c == '%', stores = true;
    size_t width = 0;
    int size = 4, longs = 0;
    if (converts) {
      for (c = NEXT(); isdigit(c) || c == '*' || c == '\'' || (__numbers_arguments && c == '$');
           c = NEXT()) {
        stores &= c != '*';
        if (isdigit(c) && width < INT_MAX / 10)
          width = width * 10 + c - '0';
        if (__numbers_arguments && c == '$')
          arguments = skip(first, width - 1), width = 0;
      }
      for (; UNLIKELY(is_length_letter(c)); c = NEXT())
        size = c == 'h' ? size / 2 : (c == 'l' ? longs++ : c < 't') ? 8 : size;
      longs += c == 'C' || c == 'S';
      c = tolower(c);
      if (c != 'c' && c != '[' && c != 'n')
        __skip_spaces(reader);
      converts = c != '%';
    }
    void *to = c && converts && stores ? va_arg(arguments, void *) : NULL;
    if (converts && c == 'n') {
      if (to)
        store(to, reader->taken, size);
      continue;
    }
    reader->limit = width ? reader->taken + width : c == 'c' ? reader->taken + 1 : SIZE_MAX;
    int next = __peek(reader);
    if (next == EOF)
      return stored ? stored : EOF;
    if (!converts                          ? next != c
        : c == 'c' || c == 's' || c == '[' ? !scan_text(scan, c, __converts_wide && longs, to)
                                           : !scan_number(reader, c, size, longs, to))
      break;
    if (!converts)
      __take(reader);
    stored += converts && stores;
  }
  return stored;
}

int vfscanf(FILE *file, const char *format, va_list arguments) {
  GUARD(&file->guard);
  __scans_streams = true;
  return scan_all(&(Scan){{.file = file}, .format = format}, arguments);
}

int vsscanf(NOT_KEPT const char *text, const char *format, va_list arguments) {
  return scan_all(&(Scan){{.text = text}, .format = format}, arguments);
}

int vfwscanf(FILE *file, const wchar_t *format, va_list arguments) {
  GUARD(&file->guard);
  __scans_streams = __scans_wide_streams = __has_wide_text = true;
  return scan_all(&(Scan){{.file = file, .is_wide = true}, .format = format}, arguments);
}

int vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments) {
  __has_wide_text = true;
  return scan_all(&(Scan){{.text = text, .is_wide = true}, .format = format}, arguments);
}

int vscanf(const char *format, va_list arguments) {
  return vfscanf(stdin, format, arguments);
}
int vwscanf(const wchar_t *format, va_list arguments) {
  return vfwscanf(stdin, format, arguments);
}

int scanf(const char *format, ...) {
  RETURN_WITH_ARGUMENTS(format, vscanf(format, arguments));
}
int fscanf(FILE *file, const char *format, ...) {
  RETURN_WITH_ARGUMENTS(format, vfscanf(file, format, arguments));
}
int sscanf(const char *text, const char *format, ...) {
  RETURN_WITH_ARGUMENTS(format, vsscanf(text, format, arguments));
}
int wscanf(const wchar_t *format, ...) {
  RETURN_WITH_ARGUMENTS(format, vwscanf(format, arguments));
}
int fwscanf(FILE *file, const wchar_t *format, ...) {
  RETURN_WITH_ARGUMENTS(format, vfwscanf(file, format, arguments));
}
int swscanf(const wchar_t *text, const wchar_t *format, ...) {
  RETURN_WITH_ARGUMENTS(format, vswscanf(text, format, arguments));
}
