#pragma once

enum { WINDOW = 4 };

// Of the last few samples, which start as zeros.
struct average {
  int samples[WINDOW];
  unsigned count;
};

// Takes a sample, and gives the new average.
int average_add(struct average *average, int sample);
