// Sorting, searching and small arithmetic.
#include "bits.h"
#include "parts.h"
#include "runtime.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

typedef int Compare(const void *, const void *);

enum { SHORT_RUN = 8 };

int abs(int n) {
  return n < 0 ? -n : n;
}
long labs(long n) {
  return n < 0 ? -n : n;
}
long long llabs(long long n) {
  return n < 0 ? -n : n;
}
intmax_t imaxabs(intmax_t n) {
  return llabs(n);
}
div_t div(int a, int b) {
  return (div_t){a / b, a % b};
}
ldiv_t ldiv(long a, long b) {
  return (ldiv_t){a / b, a % b};
}
lldiv_t lldiv(long long a, long long b) {
  return (lldiv_t){a / b, a % b};
}
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) {
  return (imaxdiv_t){a / b, a % b};
}

// By words where it can, so that pointers survive. The compiler makes a call of the second loop.
static void swap(char *a, char *b, size_t size) {
  char *end = a + size;
  if (LIKELY(!(((uintptr_t)a | size) & 3))) {
    NOT_UNROLLED
    do {
      Word first = *(Word *)a, second = *(Word *)b;
      *(Word *)a = second, *(Word *)b = first;
      a += 4, b += 4;
    } while (UNLIKELY(a != end));
  } else {
    for (char held; a != end; a++, b++)
      held = *a, *a = *b, *b = held;
  }
}

static void heap_sort(char *base, size_t count, size_t size, Compare *compare) {
  for (size_t start = count / 2; count > 1;) {
    if (start)
      start--;
    else
      swap(base, base + --count * size, size);
    for (size_t at = start, child; (child = 2 * at + 1) < count; at = child) {
      child += child + 1 < count && compare(base + child * size, base + (child + 1) * size) < 0;
      if (compare(base + at * size, base + child * size) >= 0)
        break;
      swap(base + at * size, base + child * size, size);
    }
  }
}

// Of the first, middle and last elements, the median goes first.
static void choose_pivot(char *base, char *middle, char *last, size_t size, Compare *compare) {
  if (compare(middle, last) > 0)
    swap(middle, last, size);
  if (compare(base, last) > 0)
    swap(base, last, size);
  else if (compare(middle, base) > 0)
    swap(middle, base, size);
}

// Returns where the first element belongs. No answer of `compare` can lead outside the array.
static char *partition(char *base, char *end, size_t size, Compare *compare) {
  for (char *low = base, *high = end;; swap(low, high, size)) {
    while ((low += size) != end && compare(low, base) < 0)
      ;
    while ((high -= size) != base && compare(high, base) > 0)
      ;
    if (UNLIKELY(low >= high)) {
      swap(base, high, size);
      return high;
    }
  }
}

// Quicksort, which gives way to heapsort if it goes too deep.
static void sort(char *base, size_t count, size_t size, Compare *compare, int depth) {
  while (count > SHORT_RUN) {
    if (!depth--) {
      heap_sort(base, count, size, compare);
      return;
    }
    char *middle = base + count / 2 * size, *end = base + count * size;
    if (__for_size)
      swap(base, middle, size);
    else
      choose_pivot(base, middle, end - size, size, compare);
    middle = partition(base, end, size, compare);
    size_t before = (size_t)(middle - base) / size;
    sort(middle + size, count - before - 1, size, compare, depth);
    count = before;
  }
  for (size_t i = 1; i < count; i++)
    for (char *at = base + i * size; at != base && LIKELY(compare(at - size, at) > 0); at -= size)
      swap(at - size, at, size);
}

void qsort(void *base, size_t count, size_t size, Compare *compare) {
  if (size)
    sort(base, count, size, compare, 32);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, Compare *compare) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = (low + high) / 2;
    char *element = (char *)base + middle * size;
    int order = compare(key, element);
    if (!order)
      return element;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

void *reallocarray(void *block, size_t count, size_t size) {
  if (!__builtin_mul_overflow(count, size, &size))
    return realloc(block, size);
  errno = ENOMEM;
  return NULL;
}
