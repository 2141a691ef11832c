// C's product of doubles.
#include "quick.h"

        uses double

entry c_mul64
        borrow
        li mask, DOUBLE_MASK
        or a_high, R31, mask
        or b_high, R33, mask
        or a_low, R30, R30
        sub head, R31, a_high
        sub other_head, R33, b_high
        li leading, 1 << 20
        ADD_HEADS(20, unusual_product64)
        sub b_high, b_high, mask
        MULTIPLY_SIGNIFICANDS(R32, add b_high, b_high, leading)
        bltu b_high, leading, 2f, UNLIKELY
        add head, head, leading
1:      srl x, rest, 31                 // rounds a half upward
        li y, SIGN_BIT
        add R30, b_low, x
        add R31, head, b_high
        bltu R30, x, 4f, UNLIKELY
3:      beq rest, y, 5f, UNLIKELY
        RETURN
2:      DOUBLE_SIGNIFICAND
        jump 1b
4:      add R31, R31, 1
        jump 3b
5:      bne z, 0, 6f, UNLIKELY
        and R30, R30, -2
6:      RETURN

unusual_product64:
        li zero, 0
        sne u, R30, zero
        sne v, R32, zero
        add x, R31, R31
        add y, R33, R33
        or x, x, u
        or y, y, v
        UNLESS_ZERO_PRODUCT(0x7FF << 21, R31, R33, 1f)
        li R30, 0
        move R31, sign
        RETURN
1:      TAKE_DOUBLES
        jump multiply64
