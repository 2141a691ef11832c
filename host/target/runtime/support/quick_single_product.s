// C's product of singles.
#include "quick.h"

        uses single

#define product b_high

// Rounds a half upward, and then takes that back if it was a tie.
#define ROUND_AND_RETURN(bits) \
  add product, product, 1 << (bits - 1); srl u, product, bits; beq rest, 0, 8f, UNLIKELY; \
  9: add R30, head, u; RETURN; \
  8: and product, product, (1 << bits) - 1; bne product, 0, 9b, LIKELY; and u, u, -2; jump 9b

entry c_mul32
        borrow
        li mask, SINGLE_MASK
        or a_high, R30, mask
        or b_high, R31, mask
        sll x, a_high, 8
        sll z, b_high, 8
        sub head, R30, a_high
        mul rest, x, z
        sub other_head, R31, b_high
        high product
        ADD_HEADS(23, unusual_product32)
        bge product, 0, 1f, UNLIKELY
        sub head, head, mask
        ROUND_AND_RETURN(8)
1:      ROUND_AND_RETURN(7)

unusual_product32:
        add x, R30, R30
        add y, R31, R31
        UNLESS_ZERO_PRODUCT(0xFF << 24, R30, R31, 1f)
        move R30, sign
        RETURN
1:      TAKE_SINGLES
        jump multiply32
