// The order of two floats, as REAL_* in program/word.h. Each of the last two macros returns.
#pragma once

#include "floats.h"

#define EQUAL 1
#define GREATER 2
#define LESS 4
#define UNORDERED 8

// Takes twice each high word in x and y.
#define TEST_MAGNITUDES(most, too_large, zeros) \
  li limit, most; or u, x, y; bltu limit, x, too_large, UNLIKELY; \
  bltu limit, y, too_large, UNLIKELY; beq u, 0, zeros, UNLIKELY
#define GIVE(result, order) li result, order; RETURN

// Two negative numbers are in the opposite order, and z is all ones for those.
#define GIVE_ORDER(result, a, b, less) \
  xor x, a, z; xor y, b, z; less u, x, y, 1; sne v, x, y; and u, u, LESS - GREATER; \
  add v, v, EQUAL; add result, u, v; RETURN

#define COMPARE_SINGLES(result, a, b) \
  and z, a, b; sra z, z, 31; add x, a, a; add y, b, b; TEST_MAGNITUDES(0xFF << 24, 8f, 9f); \
  GIVE_ORDER(result, a, b, slt); 8: GIVE(result, UNORDERED); 9: GIVE(result, EQUAL)

// The low words matter only near infinity and zero, and where the high words are equal.
#define COMPARE_DOUBLES(result, a1, a0, b1, b0) \
  and z, a1, b1; sra z, z, 31; add x, a1, a1; add y, b1, b1; TEST_MAGNITUDES(0x7FE << 21, 7f, 7f); \
  5: xor u, a1, b1; beq u, 0, 6f, UNLIKELY; GIVE_ORDER(result, a1, b1, slt); \
  6: GIVE_ORDER(result, a0, b0, sltu); \
  7: li zero, 0; sne u, a0, zero; sne v, b0, zero; or x, x, u; or y, y, v; \
  TEST_MAGNITUDES(0x7FF << 21, 8f, 9f); jump 5b; 8: GIVE(result, UNORDERED); 9: GIVE(result, EQUAL)
