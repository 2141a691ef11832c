// C's sum of doubles. The larger is in a, less twice its leading bit. The smaller is in b
// and `rest`.
#include "quick.h"

        uses double

#define carry leading // the bit above the leading one

// Takes the operands by their size, and twice each high word. Two shifts can make one of 32.
#define ALIGN(big_high, big_low, small_high, small_low, twice_big, twice_small) \
  srl exponent, twice_big, 21; srl count, twice_small, 21; or a_high, big_high, mask; \
  or b_high, small_high, mask; sub count, exponent, count; sub head, big_high, a_high; \
  or a_low, big_low, big_low; or b_low, small_low, small_low; add rest, small_low, small_low

// Bit 31 of z says that the magnitudes are subtracted.
#define ORDER_AND_ALIGN(b) \
  add x, R31, R31; add y, b, b; xor z, R31, b; li mask, DOUBLE_MASK; bgeu x, y, 8f, LIKELY; \
  ALIGN(b, R32, R31, R30, y, x); jump 9f; 8: ALIGN(R31, R30, b, R32, x, y); \
  9: li carry, 1 << 21; TEST_EXPONENT(0x7FF, 64); beq unusual, 0, unusual_sum64, UNLIKELY; \
  bgeu count, 31, far_apart64, UNLIKELY; add b_high, b_high, carry; xor u, count, 31; \
  add x, b_high, b_high; srl b_low, b_low, count; sll x, x, u; srl b_high, b_high, count; \
  sll rest, rest, u; or b_low, b_low, x

entry c_sub64
        borrow
        li u, SIGN_BIT
        xor other_exponent, R33, u
        ORDER_AND_ALIGN(other_exponent)
        bge z, 0, add_magnitudes64, UNLIKELY
subtract_magnitudes64:
        li zero, 0
        sltu x, a_low, b_low
        sne y, rest, zero
        sub b_low, a_low, b_low
        sub b_high, a_high, b_high
        sltu u, b_low, y
        sub b_low, b_low, y
        sub b_high, b_high, x
        sub b_high, b_high, u
        sub rest, zero, rest
        bge b_high, mask, round_sum64, UNLIKELY
        add b_high, b_high, carry
        srl y, carry, 1
        blt b_high, 1, much_cancelled64, UNLIKELY
        li count, 0
1:      add b_high, b_high, b_high
        add count, count, 1
        add head, head, mask
        bltu b_high, y, 1b, LIKELY
        sub u, zero, count
        srl x, b_low, u
        srl y, rest, u
        sll b_low, b_low, count
        sll rest, rest, count
        or b_high, b_high, x
        or b_low, b_low, y
        sub b_high, b_high, carry
        jump round_sum64
much_cancelled64:
        or x, b_high, b_low
        or x, x, rest
        bne x, 0, unusual_sum64
        li R30, 0
        li R31, 0
        RETURN

entry c_add64
        borrow
        ORDER_AND_ALIGN(R33)
        blt z, 0, subtract_magnitudes64, UNLIKELY
add_magnitudes64:
        add b_low, a_low, b_low
        sltu x, b_low, a_low
        add b_high, a_high, b_high
        add b_high, b_high, x
        blt b_high, 0, round_sum64, LIKELY
        sll x, b_low, 31
        srl rest, rest, 1               // its bit 0 is clear
        sll y, b_high, 31
        srl b_low, b_low, 1
        srl b_high, b_high, 1
        or rest, rest, x
        or b_low, b_low, y
round_sum64:
        li y, SIGN_BIT
        and x, b_low, 1
        or rest, rest, x
        sltu x, y, rest                 // above the half, or on it and odd
        add R31, head, b_high
        add R30, b_low, x
        bltu R30, x, 1f, UNLIKELY
        RETURN
1:      add R31, R31, 1
        RETURN

// A zero comes this way too.
far_apart64:
        srl count, count, 6
        beq count, 0, unusual_sum64, UNLIKELY
        add R31, head, a_high
        move R30, a_low
        RETURN

unusual_sum64:
        TAKE_DOUBLES
        xor b_high, a_high, z
        jump add64
