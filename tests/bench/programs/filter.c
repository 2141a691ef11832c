// Signal processing and 64-bit arithmetic: a saturating filter, and a hash of its output.
#include "random.h"
#include <stdint.h>

enum { TAPS = 24, SAMPLES = 3000 };

static int16_t taps[TAPS], samples[SAMPLES];

int main(void) {
  for (int i = 0; i < TAPS; i++)
    taps[i] = (int16_t)((int)(next() >> 19) - 4096);
  for (int i = 0; i < SAMPLES; i++)
    samples[i] = (int16_t)(next() >> 17);
  uint64_t hash = 14695981039346656037U;
  for (int i = TAPS; i < SAMPLES; i++) {
    int sum = 0;
    for (int j = 0; j < TAPS; j++)
      sum += taps[j] * samples[i - j] >> 13;
    hash = (hash ^ (uint16_t)(sum > INT16_MAX   ? INT16_MAX
                              : sum < INT16_MIN ? INT16_MIN
                                                : sum)) *
           1099511628211U;
  }
  return (int)(hash >> 33);
}
