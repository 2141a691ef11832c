#include "calls.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static int64_t own_wide(int a, char b, int c, int d, int e, int f, int g, int64_t h, double i,
                        const char *j, signed char k) {
  return -wide(a, b, c, d, e, f, g, h, i, j, k);
}

static Large own_renamed(Large large, char initial) {
  large.name[1] = initial;
  return large;
}

static void tell(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

static int again(int *n) {
  int own[] = {*n, 100};
  return countdown(*n, again) + own[*n < 0];
}

static int compare(const void *a, const void *b) {
  return *(const char *)a - *(const char *)b;
}

static Wide *const table[] = {wide, own_wide};

int main(void) {
  const int64_t total = (1LL << 40) + 36;
  for (volatile int i = 0; i < 2; i++) {
    assert(call_wide(table[i]) == (i ? -total : total));
    assert(table[i](1, 2, 3, 4, 5, 6, 7, 1LL << 40, 9.5, "\n", -11) == (i ? -total : total));
    assert(is_wide(table[i]) == !i);
  }
  int count = 0;
  Large large = {"large", &count}, result = renamed(large, 'b');
  assert(!strcmp(large.name, "large") && !strcmp(result.name, "barge") && *result.count == 1);
  assert(!strcmp(call_large(own_renamed, large).name, "lcrge"));
  assert(!strcmp(call_large(renamed, large).name, "carge") && count == 2);
  assert(swapped((Small){1, -2}).x == -2 && negated(5) == -5 && negated(-5) == 5);
  assert(sum(0) == 0 && sum(3, 1, 2, 3) == 6);
  assert(late_sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 2, 100, 200) == 345);
  assert(countdown(3, again) == 9 && negator()(4) == -4);
  assert(*(int *)identity((uintptr_t)&count) == 2);
  qsort(large.name, 5, 1, compare);
  assert(!strcmp(large.name, "aeglr"));
  tell("%.2f %s %d\n", 2.5, "seven", 7);
}
