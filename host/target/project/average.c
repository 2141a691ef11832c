#include "average.h"

int average_add(struct average *average, int sample) {
  average->samples[average->count++ % WINDOW] = sample;
  int sum = 0;
  for (int i = 0; i < WINDOW; i++)
    sum += average->samples[i];
  return sum / WINDOW;
}
