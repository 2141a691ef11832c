// C's sum of singles. The significands have their leading bit in bit 31, and so 8 bits to spare.
#include "quick.h"

        uses single

#define larger a_high
#define smaller a_low // aligned with that
#define unshifted b_low
#define sum rest

// Takes the operands by their size, and twice each.
#define ALIGN(big, small, twice_big, twice_small) \
  srl exponent, twice_big, 24; srl count, twice_small, 24; or larger, big, mask; \
  or unshifted, small, mask; sub count, exponent, count; sll unshifted, unshifted, 8; \
  sub head, big, larger; sll larger, larger, 8; srl smaller, unshifted, count; \
  TEST_EXPONENT(0xFF, 32)

// Bit 31 of z says that the magnitudes are subtracted.
#define ORDER_AND_ALIGN(b) \
  add x, R30, R30; add y, b, b; xor z, R30, b; li mask, SINGLE_MASK; bgeu x, y, 8f, LIKELY; \
  ALIGN(b, R30, y, x); bltu count, 9, 9f, LIKELY; jump bits_are_lost; \
  8: ALIGN(R30, b, x, y); bgeu count, 9, bits_are_lost, UNLIKELY; 9:

#define ROUND_AND_RETURN(shift, bits) \
  srl u, sum, bits; add sum, sum, (1 << (bits - 1)) - 1; and u, u, 1; add sum, sum, u; \
  shift sum, sum, bits; beq unusual, 0, unusual_sum32, UNLIKELY; add R30, head, sum; RETURN

entry c_sub32
        borrow
        li u, SIGN_BIT
        xor b_high, R31, u
        ORDER_AND_ALIGN(b_high)
        bge z, 0, add_magnitudes32, UNLIKELY
subtract_magnitudes32:
        sub sum, larger, smaller
        blt sum, 0, round_sum32, UNLIKELY
        add sum, sum, sum
        add head, head, mask
        blt sum, 0, round_sum32, LIKELY
        li u, 1 << 24
        bltu sum, u, much_cancelled32, UNLIKELY
1:      add sum, sum, sum
        add head, head, mask
        bge sum, 0, 1b, LIKELY
        jump round_sum32
much_cancelled32:
        beq sum, 0, all_cancelled32
        li x, 7 * SINGLE_MASK
2:      sll sum, sum, 7
        add head, head, x
        bltu sum, u, 2b, UNLIKELY
        jump 1b
all_cancelled32:
        li head, 0
        jump round_sum32

entry c_add32
        borrow
        ORDER_AND_ALIGN(R31)
        blt z, 0, subtract_magnitudes32, UNLIKELY
add_magnitudes32:
        add sum, larger, smaller
        bltu sum, smaller, round_carried_sum32, UNLIKELY
round_sum32:
        ROUND_AND_RETURN(sra, 8)
round_carried_sum32:
        ROUND_AND_RETURN(srl, 9)

// A zero comes this way too.
bits_are_lost:
        sll u, smaller, count
        move sum, larger
        sne u, u, unshifted
        bgeu count, 26, round_sum32, UNLIKELY
        or smaller, smaller, u
        bge z, 0, add_magnitudes32, LIKELY
        jump subtract_magnitudes32

unusual_sum32:
        or x, x, y
        xor b_high, R30, z
        beq x, 0, 1f, LIKELY
        TAKE_SINGLE
        jump add32
1:      and R30, R30, b_high
        RETURN
