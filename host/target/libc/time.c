// Clocks and sleeps, from the cycle counter.
#include "threads/guard.h"
#include <errno.h>
#include <stdbool.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { THOUSAND = 1000, MILLION = 1000000, BILLION = 1000000000 };

// When the program started, on the calendar. A new time is written beside the one in use, so that a
// handler or another thread never reads half of each.
static struct timespec starts[2];
static volatile bool start_in_use;
static Guard calendar;

static bool is_clock(clockid_t clock) {
  return clock >= CLOCK_REALTIME && clock <= CLOCK_PROCESS_CPUTIME_ID;
}

static int refuse(void) {
  errno = EINVAL;
  return -1;
}

static struct timespec now_on(clockid_t clock) {
  uint64_t cycles = __osecpu_cycles(), khz = __osecpu_khz(), hertz = __osecpu_khz() * THOUSAND;
  struct timespec now = {(time_t)(cycles / hertz), (long)(cycles % hertz * MILLION / khz)};
  if (clock != CLOCK_REALTIME)
    return now;
  struct timespec start = starts[start_in_use];
  bool carries = now.tv_nsec + start.tv_nsec >= BILLION;
  return (struct timespec){now.tv_sec + start.tv_sec + carries,
                           now.tv_nsec + start.tv_nsec - carries * BILLION};
}

static int set_calendar(time_t seconds, long nanoseconds) {
  if (nanoseconds < 0 || nanoseconds >= BILLION)
    return refuse();
  GUARD(&calendar);
  struct timespec now = now_on(CLOCK_MONOTONIC);
  bool borrows = nanoseconds < now.tv_nsec;
  starts[!start_in_use] = (struct timespec){seconds - now.tv_sec - borrows,
                                            nanoseconds - now.tv_nsec + borrows * BILLION};
  BARRIER();
  start_in_use = !start_in_use;
  return 0;
}

clock_t clock(void) {
  return (clock_t)(__osecpu_cycles() * THOUSAND / __osecpu_khz());
}

time_t time(time_t *copy) {
  time_t now = now_on(CLOCK_REALTIME).tv_sec;
  return copy ? *copy = now : now;
}

double difftime(time_t end, time_t beginning) {
  return (double)end - beginning;
}

int timespec_get(struct timespec *now, int base) {
  if (base != TIME_UTC)
    return 0;
  *now = now_on(CLOCK_REALTIME);
  return base;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  return is_clock(clock) ? *now = now_on(clock), 0 : refuse();
}

int clock_settime(clockid_t clock, const struct timespec *now) {
  return clock == CLOCK_REALTIME ? set_calendar(now->tv_sec, now->tv_nsec) : refuse();
}

int clock_getres(clockid_t clock, struct timespec *step) {
  if (step)
    *step = (struct timespec){0, (MILLION - 1) / __osecpu_khz() + 1};
  return is_clock(clock) ? 0 : refuse();
}

int gettimeofday(struct timeval *now, void *zone) {
  struct timespec exact = now_on(CLOCK_REALTIME);
  if (now)
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / THOUSAND};
  if (zone)
    *(struct timezone *)zone = (struct timezone){0};
  return 0;
}

int settimeofday(const struct timeval *now, const struct timezone *zone) {
  (void)zone;
  return (unsigned long)now->tv_usec < MILLION ? set_calendar(now->tv_sec, now->tv_usec * THOUSAND)
                                               : refuse();
}

bool __moment_of(const struct timespec *time, uint64_t *moment) {
  if (time->tv_nsec < 0 || time->tv_nsec >= BILLION)
    return false;
  struct timespec start = starts[start_in_use];
  bool borrows = time->tv_nsec < start.tv_nsec;
  long long seconds = (long long)time->tv_sec - start.tv_sec - borrows;
  long nanoseconds = time->tv_nsec - start.tv_nsec + borrows * BILLION;
  *moment = seconds < 0 ? 0 : cycles_of(seconds, (nanoseconds + THOUSAND - 1) / THOUSAND);
  return true;
}

static void sleep_for(unsigned seconds, unsigned microseconds) {
  uint64_t now = __osecpu_cycles();
  __sleep_until(now + cycles_of(seconds, microseconds));
}

unsigned sleep(unsigned seconds) {
  sleep_for(seconds, 0);
  return 0;
}

int usleep(useconds_t microseconds) {
  sleep_for(0, microseconds);
  return 0;
}

// Nothing can cut it short, so nothing is ever left.
int nanosleep(const struct timespec *period, struct timespec *left) {
  (void)left;
  if (period->tv_sec < 0 || period->tv_nsec < 0 || period->tv_nsec >= BILLION)
    return refuse();
  sleep_for(period->tv_sec, (period->tv_nsec + THOUSAND - 1) / THOUSAND);
  return 0;
}

int thrd_sleep(const struct timespec *period, struct timespec *left) {
  return nanosleep(period, left) ? -2 : 0; // -1 would mean a signal
}
