// Work that lives in every kind of state: the divider, `high`, the support library and the stack.
#include <stdint.h>

#ifndef SUM
#define SUM sum_here
#endif

unsigned SUM(unsigned seed, int rounds) {
  double real = seed % 1000;
  uint64_t wide = seed;
  for (int i = 1; i <= rounds; i++) {
    real = real / (1 + i % 7) + (float)i * 0.3F;
    wide = wide * 6364136223846793005U + seed / i + (unsigned)((int)seed % -i);
    seed += (unsigned)(wide >> 40) % (i + 3) + (unsigned)(int)real % 1000;
  }
  return seed;
}
