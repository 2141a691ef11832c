// What the generated programs share. A helper that is OPAQUE has an inlined twin, ending in _in.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPAQUE __attribute__((noinline, unused)) static
#define BOTH(result, name, ...)                                                                    \
  OPAQUE result name __VA_ARGS__ __attribute__((unused)) static result name##_in __VA_ARGS__

typedef struct {
  int key;
  char name[4];
  int rest;
} Record;
typedef union {
  void *pointer;
  uintptr_t bits;
  char byte;
} Word;
typedef struct {
  int is_number;
  union {
    void *pointer;
    int number;
    char flag;
    double real;
  };
} Tagged;
typedef struct {
  void *at;
  int size;
} Slice;
typedef struct {
  char kind;
  void *at;
} Token;
typedef struct {
  int pad;
  uintptr_t bits;
  void *pointers[2];
  uintptr_t cells[2];
} Box;

static volatile int one = 1;
static void *kept;
static uintptr_t kept_bits;
static Box box, *volatile boxed = &box;
static Word word, *volatile worded = &word;
static va_list kept_list;
static jmp_buf kept_jump;

// clang-format off
BOTH(uintptr_t, add_bits, (uintptr_t a, uintptr_t b) { return a + b; })
BOTH(uintptr_t, round_down, (uintptr_t a, uintptr_t unit) { return a / unit * unit; })
BOTH(uintptr_t, tag, (void *p) { return (uintptr_t)p ^ 3; })
BOTH(void *, untag, (uintptr_t a) { return (void *)(a ^ 3); })
BOTH(void, step_bits, (uintptr_t *a, int n) { *a -= n; })
BOTH(void, flip_word, (Word *w) { w->bits ^= 1; })
BOTH(uint64_t, widen, (void *p, unsigned n) { return (uint64_t)n << 40 | (uintptr_t)p; })
BOTH(Tagged, count_up, (Tagged t) { if (t.is_number) t.number++; return t; })
BOTH(Word, same_word, (Word w, int is_byte) { if (is_byte) w.byte ^= 1; return w; })
BOTH(Slice, slice, (void *p, int n) { Slice s = {p, 1}; while (s.size < n) s.size *= 2; return s; })
BOTH(Token, token, (void *p, int n) { return n & 1 ? (Token){'a', p} : (Token){(char)n, p}; })
BOTH(void, give, (void **to, void *p) { *to = p; })
BOTH(void *, same, (void *p) { return p; })
BOTH(void *, address_of_local, (int n) { int local = n; return same(&local); })
// clang-format on

OPAQUE void *pick(int n, ...) {
  va_list list;
  va_start(list, n);
  while (n--)
    va_arg(list, double);
  void *picked = va_arg(list, void *);
  va_end(list);
  return picked;
}

OPAQUE uintptr_t pick_bits(int n, ...) {
  va_list list;
  va_start(list, n);
  uintptr_t bits = n + va_arg(list, uintptr_t);
  va_end(list);
  return bits;
}

OPAQUE void keep_list(int n, ...) {
  va_start(kept_list, n);
}

OPAQUE int keep_jump(void) {
  if (setjmp(kept_jump))
    _exit(0);
  return 0;
}

// Its bits alone, as they would come back from a file.
OPAQUE void *bits_only(void *p) {
  volatile uintptr_t half = (uintptr_t)p >> 16, rest = (uintptr_t)p & 0xFFFF;
  return (void *)(half * 65536 + rest);
}

static void *first_of(void *a, void *b) {
  return b ? a : a;
}
static void *second_of(void *a, void *b) {
  return a ? b : b;
}
static void poke_next(int *p) {
  p[one] = 1;
}
static void keep_first(void *p) {
  kept = p;
}
static void *(*volatile choosers[])(void *, void *) = {first_of, second_of};
static void (*volatile miscast[])(int *, int) = {(void (*)(int *, int))poke_next,
                                                 (void (*)(int *, int))keep_first};

// With small numbers, and some zeros among them.
OPAQUE void *fill(void *bytes, size_t size) {
  static unsigned seed;
  for (unsigned char *at = bytes; size--; seed = seed * 69069 + 1)
    *at++ = seed >> 29;
  return bytes;
}

OPAQUE void *filled(size_t size) {
  return fill(aligned_alloc(16, size), size);
}

// Both pointers must still lead to their array.
OPAQUE unsigned mix(unsigned sum, void *start, void *p, void *q, void *end) {
  unsigned char *pointers[] = {p, q};
  for (int i = 0; i < 2; i++)
    sum = sum * 31 + (pointers[i] - (unsigned char *)start) + pointers[i][-(pointers[i] == end)];
  return sum;
}

typedef struct {
  unsigned (*function)(void *, int);
  int count, size;
} Run;

OPAQUE unsigned run(const Run *what) {
  void *array = filled(what->count * what->size);
  unsigned sum = what->function(array, what->count);
  free(array);
  return sum;
}

#ifdef CROWDED
// The vm then has no window left, so the objects to come lie next to each other.
__attribute__((constructor)) static void crowd(void) {
  for (int i = 0; i < 9000; i++)
    kept = malloc(1);
}
#endif
