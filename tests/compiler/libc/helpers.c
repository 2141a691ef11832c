// What the compiler makes calls of: copies, fills, long division and conversions. Each block has
// just the size that is used, so that any access beyond it traps.
#include "chance.h"
#include <stdlib.h>

static uint32_t sum;

static void add(uint64_t value) {
  sum = (sum * 31 + (uint32_t)value) * 31 + (uint32_t)(value >> 32);
}

static unsigned char *block_of(size_t size) {
  unsigned char *block = malloc(size + !size);
  for (size_t i = 0; i < size; i++)
    block[i] = (unsigned char)word();
  return block;
}

static void add_and_free(unsigned char *block, size_t size) {
  for (size_t i = 0; i < size; i++)
    add(block[i]);
  free(block);
}

static void bytes(void) {
  size_t size = below(below(2) ? 20 : 200), step = below(2) ? 4 : 1;
  size_t to = step * below(6), from = step * below(6), far = to > from ? to : from;
  unsigned char *a = block_of(to + size), *b = block_of(from + size), *c = block_of(far + size);
  memcpy(a + to, b + from, size);
  if (size && below(3))
    a[to + below((int)size)]++;
  int order = memcmp(a + to, b + from, size);
  add((order > 0) - (order < 0));
  memset(b + from, (int)word(), size);
  memmove(c + to, c + from, size);
  add_and_free(a, to + size), add_and_free(b, from + size), add_and_free(c, far + size);
}

static void pointers(void) {
  static uint32_t *list[48];
  for (int i = 0; i < 48; i++)
    list[i] = &sum;
  int to = below(20), from = below(20), odd = below(4), count = 2 + below(26);
  memmove((char *)(list + to) + odd, (char *)(list + from) + odd, count * sizeof *list);
  for (int i = !!odd; i < count; i++)
    ++*list[to + i];
}

static void numbers(void) {
  uint64_t b = any_bits() | 1U << below(32), a = any_bits();
  if (!below(3))
    a = a / b * b - below(2);
  int64_t n = (int64_t)a;
  add(a / b), add(a % b), add(n / (int64_t)b), add(n % (int64_t)b);
  add(a / 10), add(a % 1000000007), add(a / 0x123456789AB), add(a / 0xF000000000000001);
  add(n / 1000), add(n % 7), add(n / 65536), add(n % 0x100000000), add(n / -3), add(n / INT64_MAX);
  a = (a | 1) << below(64);
  const volatile union {
    struct {
      double reals[3];
      float singles[4];
    };
    uint64_t bits[5];
  } made = {{{(double)a, (double)(int64_t)a, (uint32_t)a},
             {(float)a, (float)(int64_t)a, (float)(uint32_t)a}}};
  for (int i = 0; i < 5; i++)
    add(made.bits[i]);
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    bytes(), pointers();
    for (int i = 0; i < 8; i++)
      numbers();
    printf("%x\n", (unsigned)sum);
  }
}
