#pragma once

#include <stddef.h>

#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1

typedef long clock_t;
typedef long time_t;

struct timespec {
  time_t tv_sec;
  long tv_nsec;
};

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

// The board has no calendar: these count from the start of the program.
clock_t clock(void);
time_t time(time_t *);
int timespec_get(struct timespec *, int);

double difftime(time_t, time_t);
time_t mktime(struct tm *);
struct tm *gmtime(const time_t *), *localtime(const time_t *);
char *asctime(const struct tm *), *ctime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);
