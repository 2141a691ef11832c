// Singles: addition, multiplication, and the rounding that every single result goes through. A
// number is rounded from b_high alone, where its leading bit is bit 30.
#include "floats.h"

        uses floats

#define a_top u

entry f_sub32 takes arg0..arg2
        F_SINGLES
        li x, SIGN_BIT
        xor b_high, b_high, x
        jump add32
entry f_add32 takes arg0..arg2
        F_SINGLES
add32:
        add x, a_high, a_high
        add y, b_high, b_high
        xor z, a_high, b_high           // bit 31: the magnitudes are subtracted
        bgeu x, y, ordered32, LIKELY
        move a_high, b_high
        move y, x
        add x, a_high, a_high
ordered32:
        srl exponent, x, 24
        srl other_exponent, y, 24
        sll x, x, 8
        sll y, y, 8
        srl a_top, x, 2
        srl b_high, y, 2
        li leading, 1 << 30
        li limit, 0xFE
        move sign, a_high
        bltu limit, exponent, add_infinite32
        beq other_exponent, 0, add_small32
        or b_high, b_high, leading
larger_is_normal32:
        or a_top, a_top, leading
align32:
        sub count, exponent, other_exponent
        add exponent, exponent, -1
        bgeu count, 31, give32
        srl x, b_high, count
        sll y, x, count
        sne y, y, b_high
        or b_high, x, y
        blt z, 0, difference32
        add b_high, a_top, b_high
        bge b_high, 0, round32, LIKELY
        jump shift_right32

add_small32:
        li other_exponent, 1
        bne exponent, 0, larger_is_normal32, LIKELY
        li exponent, 1
        jump align32

add_infinite32:
        bne a_top, 0, give_nan32
        bne exponent, other_exponent, give32, LIKELY
        bge z, 0, give32
        jump give_nan32

difference32:
        sub b_high, a_top, b_high
        bgeu b_high, leading, round32, LIKELY
        li a_high, 0
        beq b_high, 0, give32, UNLIKELY
        move x, b_high
        COUNT_ZEROS(30)
        sll b_high, b_high, count
        sub exponent, exponent, count
        jump round32

product_not_normal32:
        call back2, unpack_singles_slowly
        or u, u, v
        beq u, 0, multiply_significands32
        jump give_kind32
entry f_mul32 takes arg0..arg2
        F_SINGLES
multiply32:
        UNPACK_SINGLES(product_not_normal32)
multiply_significands32:
        sll a_high, a_high, 8
        sll b_high, b_high, 8
        add exponent, exponent, other_exponent
        mul x, a_high, b_high
        add exponent, exponent, 1 - 127
        high b_high
        sne x, x, zero
        or b_high, b_high, x
        bge b_high, 0, round32, LIKELY
shift_right32:
        and x, b_high, 1
        srl b_high, b_high, 1
        add exponent, exponent, 1
        or b_high, b_high, x

round32:
        bgeu exponent, limit, out_of_range32
pack32:
        srl x, b_high, 7
        sll exponent, exponent, 23
        and x, x, 1
        add b_high, b_high, 0x3F
        add b_high, b_high, x
        srl b_high, b_high, 7
give_signed32:
        li x, SIGN_BIT
        and sign, sign, x
        add a_high, b_high, exponent
        or a_high, a_high, sign
give32:
        bne destination, 0, give_f32
        move R30, a_high
        RETURN
give_f32:
        li x, 1
        sw a_high, destination, 0
        sw x, destination, FLOAT_WORDS
        RETURN

out_of_range32:
        li u, KIND_INFINITE
        bge exponent, 0, give_kind32
        sub count, zero, exponent
        li u, KIND_ZERO
        bgeu count, 31, give_kind32
        srl x, b_high, count
        sll y, x, count
        sne y, y, b_high
        or b_high, x, y
        li exponent, 0
        jump pack32

// Takes the kind in u.
give_kind32:
        li b_high, 0
        li exponent, 0
        beq u, KIND_ZERO, give_signed32
        li exponent, 0xFF << 23
        beq u, KIND_INFINITE, give_signed32
give_nan32:
        li a_high, 0x1FF << 22
        jump give32

routine unpack_singles_slowly, back2
        takes a_high, b_high, exponent, other_exponent, leading, limit
        gives a_high, b_high, exponent, other_exponent, u, v
        spoils a_low, b_low, x, y
        li a_low, 0
        li b_low, 0
        jump unpack_slowly
