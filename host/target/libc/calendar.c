#include "calendar.h"
#include <errno.h>

enum { DAYS_OF_400_YEARS = 146097 };

// From 1970 to the first of a month. The year counts from 1900, and the month from 0.
static int days_until(int year, int month) {
  year += 1900 - (month < 2); // years that start in March end with their leap day
  return year * 365 + year / 4 - year / 100 + year / 400 + ((month + 10) % 12 * 153 + 2) / 5 -
         719468;
}

long long __seconds_of(const struct tm *t) {
  int years = floor_quotient(t->tm_mon, 12), eras = t->tm_year / 400 + years / 400;
  long long days = (long long)eras * DAYS_OF_400_YEARS + t->tm_mday - 1 +
                   days_until(t->tm_year % 400 + years % 400, floor_remainder(t->tm_mon, 12));
  return days * DAY + (long long)t->tm_hour * HOUR + (long long)t->tm_min * MINUTE + t->tm_sec;
}

static struct tm *split(time_t when, struct tm *t) {
  int seconds = floor_remainder(when, DAY), days = floor_quotient(when, DAY);
  int year = 69 + days / 365, month = 0;
  while (days_until(year + 1, 0) <= days)
    year++;
  while (days_until(year, 0) > days)
    year--;
  while (month < 11 && days_until(year, month + 1) <= days)
    month++;
  *t = (struct tm){.tm_sec = seconds % MINUTE,
                   .tm_min = seconds % HOUR / MINUTE,
                   .tm_hour = seconds / HOUR,
                   .tm_mday = days - days_until(year, month) + 1,
                   .tm_mon = month,
                   .tm_year = year,
                   .tm_wday = floor_remainder(days + 4, 7),
                   .tm_yday = days - days_until(year, 0),
                   .tm_zone = "UTC"};
  return t;
}

struct tm *gmtime(const time_t *when) {
  static _Thread_local struct tm t;
  return split(*when, &t);
}
struct tm *localtime(const time_t *when) {
  return gmtime(when);
}
struct tm *gmtime_r(const time_t *when, struct tm *t) {
  return split(*when, t);
}
struct tm *localtime_r(const time_t *when, struct tm *t) {
  return split(*when, t);
}

time_t mktime(struct tm *t) {
  long long exact = __seconds_of(t);
  if ((time_t)exact != exact)
    return errno = EOVERFLOW, -1;
  split((time_t)exact, t);
  return (time_t)exact;
}

time_t timegm(struct tm *t) {
  return mktime(t);
}

// The only zone is UTC.
void tzset(void) {}
