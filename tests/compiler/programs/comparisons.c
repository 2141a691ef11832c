// Floats against constants, which the compiler compares without a call.
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#define ORDERS(x, bound)                                                                           \
  (((x) < (bound)) | ((x) <= (bound)) << 1 | ((x) > (bound)) << 2 | ((x) >= (bound)) << 3 |        \
   ((x) == (bound)) << 4 | ((x) != (bound)) << 5 | !((x) < (bound)) << 6 | !((x) >= (bound)) << 7)
#define BOTH_SIGNS(x, bound) printf(" %02x %02x", ORDERS(x, bound), ORDERS(x, -(bound)))
#define SHOW(Type, x)                                                                              \
  BOTH_SIGNS(x, (Type)0), BOTH_SIGNS(x, (Type)1.5), BOTH_SIGNS(x, (Type)0x1.80001p0),              \
      BOTH_SIGNS(x, (Type)INFINITY)

// Each with its two neighbours, and with both signs.
static const uint32_t singles[] = {0, 0x3FC00000, 0x3FC00008, 0x7F800000};
static const uint32_t doubles[] = {0, 0x3FF80000, 0x3FF80001, 0x7FF00000};

int main(void) {
  for (int i = 0; i < 4 * 3 * 2; i++) {
    volatile union {
      uint32_t bits;
      float value;
    } single = {(singles[i / 6] + i % 3 - 1) ^ (uint32_t)i << 31};
    volatile union {
      uint64_t bits;
      double value;
    } real = {(((uint64_t)doubles[i / 6] << 32) + i % 3 - 1) ^ (uint64_t)i << 63};
    SHOW(float, single.value), SHOW(double, real.value), puts("");
  }
}
