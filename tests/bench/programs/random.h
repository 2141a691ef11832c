// Input that the compiler cannot foresee.
#pragma once

static volatile unsigned seed = 2463534242U;
static unsigned state;

static inline unsigned next(void) {
  state = state ? state : seed;
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}
