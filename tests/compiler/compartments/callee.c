#include "calls.h"
#include <stdio.h>

int64_t wide(int a, char b, int c, int d, int e, int f, int g, int64_t h, double i, const char *j,
             signed char k) {
  return a + b + c + d + e + f + g + h + (int)i + *j + k;
}

Large renamed(Large large, char initial) {
  large.name[0] = initial;
  ++*large.count;
  return large;
}

Small swapped(Small small) {
  return (Small){small.y, small.x};
}

signed char negated(signed char n) {
  return (signed char)-n;
}

static int sum_list(int count, va_list arguments) {
  int total = 0;
  while (count--)
    total += va_arg(arguments, int);
  return total;
}

int sum(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int total = sum_list(count, arguments);
  va_end(arguments);
  return total;
}

int late_sum(int a, int b, int c, int d, int e, int f, int g, int h, int i, int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int total = sum_list(count, arguments);
  va_end(arguments);
  return total + a + b + c + d + e + f + g + h + i;
}

void say(const char *format, va_list arguments) {
  printf("callee ");
  vprintf(format, arguments);
}

int64_t call_wide(Wide *function) {
  return function(1, 2, 3, 4, 5, 6, 7, 1LL << 40, 9.5, "\n", -11);
}

Large call_large(Large (*function)(Large, char), Large large) {
  return function(large, 'c');
}

int countdown(int n, int (*again)(int *)) {
  int own[] = {n - 1, n};
  return n ? again(own) + own[n > 0] : 0;
}

static int negate(int n) {
  return -n;
}

int (*negator(void))(int) {
  return negate;
}

int is_wide(Wide *function) {
  return function == wide;
}

void *identity(uintptr_t bits) {
  return (void *)bits;
}
