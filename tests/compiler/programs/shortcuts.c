// What the back end takes a shorter way for: fields, wide products, repeated accesses, and values
// that wait in the frame.
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

static uint64_t sum;

OPAQUE static void add(uint64_t value) {
  sum = sum * 1000003 + value;
}

OPAQUE static void fields(uint32_t x, unsigned n) {
  add(x << 7 | x >> 25);
  add(x >> 9 ^ x << 23);
  add((x << 3) + (x >> 28));
  add((x >> 30 | x << 2) & 0xFF);
  add(x << (n | 1) | x >> (32 - (n | 1)));
  add(x >> (n | 1) | x << (32 - (n | 1)));
  add(x << n | x >> (-n & 31));
  add(x >> 5 & 0x7FFFF);
  add((int32_t)x >> 20 & 0xFFF);
  add((int32_t)x >> 21 & 0xFFF);
  add(x << 4 >> 9);
  add((uint16_t)x);
  add((int8_t)x * 3 + (int16_t)(x >> 1));
  add(__builtin_bswap32(x));
  add(((x ^ n * 0x101) & 0x3F) == 0 ? 5 : 9);
}

OPAQUE static void wide(int32_t a, int32_t b) {
  uint64_t x = sum;
  add((int64_t)a * b + (int64_t)(int16_t)a * (int16_t)b);
  add((uint64_t)(uint32_t)a * (uint32_t)b);
  add((int64_t)a * (uint32_t)b + (int64_t)a * -19 + (int64_t)(a >> 3) * 4096);
  add((x >> 14 | x << 50) ^ (x << 32 | x >> 32) ^ (x << 1 | x >> 63));
  for (int64_t i = -3; i < 60; i += 9)
    add(x >> (i & 63));
}

// The pointers may be equal, or overlap.
OPAQUE static void overwrite(uint32_t *a, uint32_t *b, unsigned char *bytes) {
  a[0] = 1, a[1] = 2;
  a[0] = b[0] + 3;
  a[0] += 4;
  bytes[1] = (unsigned char)(a[0] + 200);
  a[1] += b[0] + (signed char)bytes[1];
  a[0] ^= a[1];
  a[1] += bytes[4];
}

OPAQUE static void columns(const int16_t *cells, int width, int rows) {
  int total = 0;
  for (int i = 0; i < rows; i++)
    total = total * 3 + cells[i * width] - cells[i * width + width - 1] + cells[(i + 1) * width];
  add(total);
}

OPAQUE static void shuffle(unsigned char *from, unsigned char *to) {
  uint32_t word;
  uint64_t pair;
  memcpy(&word, from, sizeof word);
  memcpy(&pair, to, sizeof pair);
  pair = pair * 3 + word;
  memcpy(to, &word, sizeof word);
  memcpy(from, &pair, sizeof pair);
  add(pair);
}

static jmp_buf back;

OPAQUE static unsigned descend(unsigned a, unsigned b, unsigned depth) {
  if (!depth)
    return a;
  if (a % 61 == 7)
    longjmp(back, 1);
  for (unsigned i = 0, c = a ^ b; i < 4; i++) {
    unsigned held = a;
    a = b, b = c, c = held;
    if ((a + i) % 3 == 0)
      c += descend(a + i, c, depth - 1);
    else if (b % 5 == 0)
      add(c);
  }
  return a - b;
}

int main(void) {
  static int16_t cells[100];
  for (volatile uint32_t n = 0; n < 64; n++) {
    uint32_t x = (uint32_t)(sum >> 20) ^ 0x80008080U >> n % 3, words[3] = {x, n, ~x};
    fields(x, n % 32);
    wide((int32_t)x, n % 4 ? (int32_t)(x * n) : INT32_MIN);
    overwrite(words, words + n % 2, (unsigned char *)(words + n / 2 % 2));
    add(words[0] + 3 * words[1] + 5 * words[2]);
    cells[n] = (int16_t)x;
    shuffle((unsigned char *)words + n % 5, (unsigned char *)cells + n);
    columns(cells, (int)(1 + n % 7), (int)(n % 11));
    if (!setjmp(back))
      add(descend(x, n, 3));
    printf("%llx\n", (unsigned long long)sum);
  }
  return 0;
}
