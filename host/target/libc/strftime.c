// Dates and times as text, with glibc's flags and widths.
#include "calendar.h"
#include "reader.h"
#include <ctype.h>
#include <limits.h>

typedef struct {
  void *to;
  size_t size, length; // the length runs on past the size
  bool is_wide, is_upper;
  const struct tm *t;
} Output;

// What stands between the % and the letter
typedef struct {
  int pad; // one of "_-0+", or 0
  bool is_upper, swaps_case;
  size_t width;
} Flags;

static void put_text(Output *out, const void *text, bool is_wide);

__attribute__((noinline)) static void put(Output *out, int c) {
  c = out->is_upper ? toupper(c) : c;
  if (out->length < out->size && __has_wide_text && out->is_wide)
    ((wchar_t *)out->to)[out->length] = c;
  else if (out->length < out->size)
    ((char *)out->to)[out->length] = (char)c;
  out->length++;
}

__attribute__((noinline)) static void fill(Output *out, int c, size_t length, size_t width) {
  for (; length < width && out->length < out->size; length++)
    put(out, c);
}

// `digits` and `pad` apply where the flags do not say otherwise.
static void put_number(Output *out, Flags flags, int sign, unsigned value, size_t digits, int pad) {
  unsigned unit = 1;
  size_t length = 1;
  for (; value / unit >= 10; unit *= 10)
    length++;
  if (flags.pad == '+' && !sign && (length > digits || flags.width > digits))
    sign = '+';
  pad = flags.pad ? flags.pad : pad;
  size_t width = pad == '-' || flags.width > digits ? flags.width : digits;
  length += sign != 0;
  if (pad == '_' || pad == '-')
    fill(out, ' ', length, width), width = 0;
  if (sign)
    put(out, sign);
  fill(out, '0', length, width);
  for (; unit; unit /= 10)
    put(out, '0' + value / unit % 10);
}

// The year counts from 1900, and so its true number may be too large for an int.
static void put_year(Output *out, Flags flags, int year, int more) {
  bool is_negative = year < -1900 - more;
  unsigned value = (unsigned)year + 1900 + more;
  put_number(out, flags, is_negative ? '-' : 0, is_negative ? -value : value,
             flags.pad == '+' ? 4 : 1, '0');
}

static int days_of_year(int year) {
  year = year % 400 + 1900;
  return 365 + (year % 4 == 0 && (year % 100 || year % 400 == 0));
}

// An ISO week belongs to the year of its Thursday. Gives that day of its year, which is `*more`
// later.
static int iso_thursday(const struct tm *t, int *more) {
  int day = t->tm_yday + 3 - (t->tm_wday + 6) % 7, length = days_of_year(t->tm_year);
  *more = (day >= length) - (day < 0);
  return day < 0 ? day + days_of_year(t->tm_year % 400 - 1) : day - *more * length;
}

static bool put_numeric(Output *out, Flags flags, int letter) {
  const struct tm *t = out->t;
  int value, digits = 2, pad = '0', more, week = iso_thursday(t, &more) / 7 + 1;
  switch (letter) {
  case 'G':
  case 'Y': return put_year(out, flags, t->tm_year, letter == 'G' ? more : 0), true;
  case 'C': value = floor_quotient(t->tm_year, 100) + 19; break;
  case 'g': value = floor_remainder(t->tm_year % 100 + more, 100); break;
  case 'y': value = floor_remainder(t->tm_year, 100); break;
  case 'm': value = t->tm_mon + 1; break;
  case 'e': pad = '_'; // fall through
  case 'd': value = t->tm_mday; break;
  case 'k': pad = '_'; // fall through
  case 'H': value = t->tm_hour; break;
  case 'l': pad = '_'; // fall through
  case 'I': value = (t->tm_hour + 11) % 12 + 1; break;
  case 'M': value = t->tm_min; break;
  case 'S': value = t->tm_sec; break;
  case 'j': value = t->tm_yday + 1, digits = 3; break;
  case 's': value = (int)(__seconds_of(t) - t->tm_gmtoff), digits = 1, pad = '_'; break;
  case 'u': value = (t->tm_wday + 6) % 7 + 1, digits = 1; break;
  case 'w': value = t->tm_wday, digits = 1; break;
  case 'U': value = (t->tm_yday + 7 - t->tm_wday) / 7; break;
  case 'W': value = (t->tm_yday + 7 - (t->tm_wday + 6) % 7) / 7; break;
  case 'V': value = week; break;
  case 'z': value = t->tm_gmtoff / HOUR * 100 + t->tm_gmtoff / MINUTE % 60, digits = 5; break;
  default: return false;
  }
  if (flags.pad == '+' && letter != 'C')
    flags.pad = '0';
  put_number(out, flags,
             value < 0       ? '-'
             : letter == 'z' ? '+'
                             : 0,
             value < 0 ? -(unsigned)value : (unsigned)value, digits, pad);
  return true;
}

// Each list is one object. An entry starts with its key.
static const char *look_up(const char *list, int key) {
  while (*list && *list != key)
    while (*list++)
      ;
  return *list ? list + 1 : NULL;
}

static const char *name_of(const char *list, unsigned number, unsigned count) {
  return number < count ? look_up(list, 'A' + number) : "?";
}

// The text has at most `*most` characters.
static const char *word_of(const struct tm *t, int letter, size_t *most) {
  static const char days[] =
      "ASunday\0BMonday\0CTuesday\0DWednesday\0EThursday\0FFriday\0GSaturday\0";
  static const char months[] = "AJanuary\0BFebruary\0CMarch\0DApril\0EMay\0FJune\0GJuly\0HAugust\0"
                               "ISeptember\0JOctober\0KNovember\0LDecember\0";
  *most = islower(letter) ? 3 : SIZE_MAX;
  switch (letter) {
  case 'a':
  case 'A': return name_of(days, t->tm_wday, 7);
  case 'b':
  case 'h':
  case 'B': return name_of(months, t->tm_mon, 12);
  case 'p':
  case 'P': return t->tm_hour < 12 ? "AM" : "PM";
  case 'Z': return "UTC";
  default: return look_up("n\n\0t\t\0%%\0", letter);
  }
}

static bool put_word(Output *out, Flags flags, int letter) {
  size_t most, length = 0;
  const char *word = word_of(out->t, letter, &most);
  if (!word)
    return false;
  while (length < most && word[length])
    length++;
  bool is_lower = letter == 'P' || (flags.swaps_case && (letter == 'p' || letter == 'Z'));
  fill(out, flags.pad == '0' ? '0' : ' ', length, flags.width);
  for (; length; length--, word++)
    put(out, is_lower                             ? tolower(*word)
             : flags.is_upper || flags.swaps_case ? toupper(*word)
                                                  : *word);
  return true;
}

static bool put_composite(Output *out, Flags flags, int letter) {
  static const char expansions[] = "c%a %b %e %T %Y\0D%m/%d/%y\0x%m/%d/%y\0F%Y-%m-%d\0R%H:%M\0"
                                   "T%R:%S\0X%T\0r%I:%M:%S %p\0";
  const char *text = look_up(expansions, letter);
  if (!text)
    return false;
  if (letter == 'F' && (flags.pad == '+' || flags.pad == '0')) {
    flags.width = flags.width > 6 ? flags.width - 6 : 0;
    put_year(out, flags, out->t->tm_year, 0);
    flags.width = 0, text += 2;
  }
  size_t start = out->length;
  bool was_upper = out->is_upper;
  out->is_upper |= flags.is_upper;
  put_text(out, text, false);
  size_t length = out->length - start;
  if (length < flags.width) { // only now is the padding known
    out->length = start;
    fill(out, flags.pad == '0' ? '0' : ' ', length, flags.width);
    put_text(out, text, false);
  }
  out->is_upper = was_upper;
  return true;
}

#define NEXT() character_at(text, at++, is_wide)

static void put_text(Output *out, const void *text, bool is_wide) {
  for (size_t at = 0, c; (c = NEXT());) {
    if (c != '%') {
      put(out, c);
      continue;
    }
    size_t start = at - 1;
    Flags flags = {0};
    while ((c = NEXT()) == '_' || c == '-' || c == '0' || c == '+' || c == '^' || c == '#')
      c == '^' ? (flags.is_upper = true) : c == '#' ? (flags.swaps_case = true) : (flags.pad = c);
    for (; isdigit(c); c = NEXT())
      flags.width = flags.width < INT_MAX / 10 ? flags.width * 10 + c - '0' : flags.width;
    if (c == 'E' || c == 'O') // this locale has no other forms
      c = NEXT();
    at -= !c;
    if (!put_numeric(out, flags, c) && !put_word(out, flags, c) && !put_composite(out, flags, c))
      while (start < at)
        put(out, character_at(text, start++, is_wide));
  }
}

static size_t format(void *to, size_t size, const void *text, bool is_wide, const struct tm *t) {
  Output out = {to, size, .is_wide = is_wide, .t = t};
  put_text(&out, text, is_wide);
  put(&out, 0);
  return out.length <= size ? out.length - 1 : 0;
}

size_t strftime(char *to, size_t size, const char *text, const struct tm *t) {
  return format(to, size, text, false, t);
}

size_t wcsftime(wchar_t *to, size_t size, const wchar_t *text, const struct tm *t) {
  __has_wide_text = true;
  return format(to, size, text, true, t);
}

static char *put_line(const struct tm *t, char *line, size_t size) {
  return strftime(line, size, "%c\n", t) ? line : NULL;
}

char *asctime(const struct tm *t) {
  static _Thread_local char line[33]; // for any year
  return put_line(t, line, sizeof line);
}
char *ctime(const time_t *when) {
  return asctime(gmtime(when));
}

enum { LINE_SIZE = 26 };

char *asctime_r(const struct tm *t, char *line) {
  return put_line(t, line, LINE_SIZE);
}
char *ctime_r(const time_t *when, char *line) {
  return put_line(gmtime_r(when, &(struct tm){0}), line, LINE_SIZE);
}
