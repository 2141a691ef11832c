// What C's quick sums and products share. They serve the numbers that can neither overflow nor
// underflow, straight from R30 up, and leave the rest to the general routines.
//
// A number ORed with `mask` is its fraction less the leading bit's value: it is negative, and has a
// 1 in the leading bit's place. The number less that is its `head`: its sign, and its exponent plus
// one. So the sum of the two is the number again, and a carry finds its own way to the exponent.
#pragma once

#include "floats.h"

#define mask limit
#define head sign
#define other_head other_exponent
#define unusual v // 0 if the general routine is needed

#define SINGLE_MASK (-1 << 23)
#define DOUBLE_MASK (-1 << 20)

// Gives 0 in `unusual` for the two highest exponents, and for the lowest, up to `least` - 3.
#define TEST_EXPONENT(infinite, least) \
  add unusual, exponent, 2; and unusual, unusual, infinite & -least

// Takes both heads. Gives the product's in `head`, with its exponent less one, if each exponent
// lies in the three eighths of the range that follow its first quarter. One constant both takes
// away half of the bias and is the limit.
#define ADD_HEADS(fraction_bits, otherwise) \
  li count, (3 << 29) - (1 << fraction_bits); add head, head, count; \
  add other_head, other_head, count; add y, head, head; bgeu y, count, otherwise, UNLIKELY; \
  add y, other_head, other_head; bgeu y, count, otherwise, UNLIKELY; add head, head, other_head

// Takes twice each operand's high word in x and y, with bit 0 set if its low word is not zero.
// Goes on with the sign in `sign` only if the product is zero.
#define UNLESS_ZERO_PRODUCT(infinity, a, b, otherwise) \
  li u, infinity; bgeu x, u, otherwise; bgeu y, u, otherwise; beq x, 0, 9f; bne y, 0, otherwise; \
  9: li u, SIGN_BIT; xor sign, a, b; and sign, sign, u
