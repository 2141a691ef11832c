// The clock, and the calendar in UTC.
#include "runtime.h"
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { DAY = 86400 };

clock_t clock(void) {
  return (clock_t)(__osecpu_cycles() * 1000 / __osecpu_khz());
}
double difftime(time_t end, time_t start) {
  return (double)end - start;
}

time_t time(time_t *copy) {
  time_t now = (time_t)(__osecpu_cycles() / (__osecpu_khz() * 1000));
  return copy ? *copy = now : now;
}

int timespec_get(struct timespec *now, int base) {
  uint64_t cycles = __osecpu_cycles(), khz = __osecpu_khz();
  *now = (struct timespec){(time_t)(cycles / (khz * 1000)),
                           (long)(cycles % (khz * 1000) * 1000000 / khz)};
  return base == TIME_UTC;
}

// From 1970 to the first of a month, which counts from 0 and may lie outside the year.
static int days_until(int year, int month) {
  int months = year * 12 + month - 2; // years that start in March end with their leap day
  year = months / 12;
  return year * 365 + year / 4 - year / 100 + year / 400 + (months % 12 * 153 + 2) / 5 - 719468;
}

struct tm *gmtime(const time_t *when) {
  static struct tm t;
  int seconds = (*when % DAY + DAY) % DAY, days = *when / DAY - (*when % DAY < 0), year = 1901,
      month = 0;
  while (days_until(year + 1, 0) <= days)
    year++;
  while (days_until(year, month + 1) <= days)
    month++;
  t = (struct tm){seconds % 60,
                  seconds / 60 % 60,
                  seconds / 3600,
                  days - days_until(year, month) + 1,
                  month,
                  year - 1900,
                  (days % 7 + 11) % 7,
                  days - days_until(year, 0),
                  0};
  return &t;
}

struct tm *localtime(const time_t *when) {
  return gmtime(when);
}

time_t mktime(struct tm *t) {
  long long days = days_until(t->tm_year + 1900, t->tm_mon) + t->tm_mday - 1;
  long long exact = days * DAY + t->tm_hour * 3600LL + t->tm_min * 60LL + t->tm_sec;
  time_t when = (time_t)exact;
  if (when != exact)
    return -1;
  *t = *gmtime(&when);
  return when;
}

static const char *expansion_of(char letter) {
  switch (letter) {
  case 'c': return "%a %b %e %T %Y";
  case 'D':
  case 'x': return "%m/%d/%y";
  case 'F': return "%Y-%m-%d";
  case 'R': return "%H:%M";
  case 'T':
  case 'X': return "%H:%M:%S";
  case 'n': return "\n";
  case 't': return "\t";
  case 'z': return "+0000";
  case 'Z': return "UTC";
  default: return NULL;
  }
}

static size_t put_field(char *to, size_t size, char letter, const struct tm *t) {
  static const char days[][10] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                  "Thursday", "Friday", "Saturday"};
  static const char months[][10] = {"January",   "February", "March",    "April",
                                    "May",       "June",     "July",     "August",
                                    "September", "October",  "November", "December"};
  static const char letters[] = "SMHIdmyjYwe", widths[] = {2, 2, 2, 2, 2, 2, 2, 3, 1, 1, 2};
  int numbers[] = {t->tm_sec,         t->tm_min,     t->tm_hour,       (t->tm_hour + 11) % 12 + 1,
                   t->tm_mday,        t->tm_mon + 1, t->tm_year % 100, t->tm_yday + 1,
                   t->tm_year + 1900, t->tm_wday,    t->tm_mday};
  const char *known = strchr(letters, letter);
  if (known)
    return snprintf(to, size, letter == 'e' ? "%*d" : "%0*d", widths[known - letters],
                    numbers[known - letters]);
  if (strchr("aAbB", letter))
    return snprintf(to, size, letter >= 'a' ? "%.3s" : "%s",
                    (letter | 0x20) == 'a' ? days[t->tm_wday] : months[t->tm_mon]);
  if (letter == 'p')
    return snprintf(to, size, t->tm_hour < 12 ? "AM" : "PM");
  if (!expansion_of(letter))
    return snprintf(to, size, "%c", letter);
  size_t length = strftime(to, size, expansion_of(letter), t);
  return length ? length : size;
}

size_t strftime(char *to, size_t size, const char *text, const struct tm *t) {
  size_t length = 0;
  for (; *text && length < size; text++)
    if (*text == '%' && text[1])
      length += put_field(to + length, size - length, *++text, t);
    else
      to[length++] = *text;
  if (length >= size)
    return 0;
  to[length] = '\0';
  return length;
}

char *asctime(const struct tm *t) {
  static char text[26];
  strftime(text, sizeof text, "%c\n", t);
  return text;
}

char *ctime(const time_t *when) {
  return asctime(gmtime(when));
}
