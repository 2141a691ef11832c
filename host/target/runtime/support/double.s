// Doubles: addition, multiplication, and the rounding that every double result goes through.
#include "floats.h"

        uses floats

#define a_top u // a's upper significand, while a itself is still needed

entry f_sub64 takes arg0..arg2
        F_DOUBLES
        li x, SIGN_BIT
        xor b_high, b_high, x
        jump add64
entry f_add64 takes arg0..arg2
        F_DOUBLES
add64:
        add x, a_high, a_high
        add y, b_high, b_high
        xor z, a_high, b_high           // bit 31: the magnitudes are subtracted
        bgeu x, y, ordered64, LIKELY
        SWAP(a_low, b_low)
        xor a_high, a_high, z
        xor b_high, b_high, z
        add x, a_high, a_high
        add y, b_high, b_high
ordered64:
        srl exponent, x, 21
        srl other_exponent, y, 21
        li leading, 1 << 20
        li limit, 0x7FE
        add x, leading, -1
        and a_top, a_high, x
        and b_high, b_high, x
        move sign, a_high
        bltu limit, exponent, add_infinite64
        beq other_exponent, 0, add_small64
        or b_high, b_high, leading
larger_is_normal64:
        or a_top, a_top, leading
align64:
        sub count, exponent, other_exponent
        add exponent, exponent, -1
        li rest, 0
        bgeu count, 31, align_far64
        beq count, 0, aligned64
        sub x, zero, count
        sll rest, b_low, x
        srl b_low, b_low, count
        sll y, b_high, x
        srl b_high, b_high, count
        or b_low, b_low, y
aligned64:
        blt z, 0, difference64
        add b_low, a_low, b_low
        sltu x, b_low, a_low
        add b_high, a_top, b_high
        add y, leading, leading
        add b_high, b_high, x
        bltu b_high, y, round64, LIKELY
        sll x, b_low, 31
        and y, rest, 1
        srl rest, rest, 1
        or x, x, y
        sll y, b_high, 31
        srl b_low, b_low, 1
        srl b_high, b_high, 1
        or rest, rest, x
        or b_low, b_low, y
        add exponent, exponent, 1
        jump round64

align_far64:
        srl x, count, 6
        bne x, 0, give64, LIKELY
        call back0, shift_right64
        jump aligned64

add_small64:
        li other_exponent, 1
        bne exponent, 0, larger_is_normal64, LIKELY
        li exponent, 1
        jump align64

add_infinite64:
        or x, a_top, a_low
        bne x, 0, give_nan64
        bne exponent, other_exponent, give64, LIKELY
        bne b_low, 0, give_nan64
        bge z, 0, give64
        jump give_nan64

difference64:
        sltu x, a_low, b_low
        sne y, rest, zero
        sub b_low, a_low, b_low
        sub b_high, a_top, b_high
        sltu z, b_low, y
        sub b_low, b_low, y
        sub b_high, b_high, x
        sub b_high, b_high, z
        sub rest, zero, rest
        bge b_high, leading, round64, LIKELY
        bge b_high, 0, shift_left64, LIKELY
        sub b_low, zero, b_low          // only the high words were ordered
        li b_high, 0
        xor sign, sign, -1
        jump shift_left64

product_not_normal64:
        call back2, unpack_slowly
        or u, u, v
        beq u, 0, multiply_significands
        jump give_kind64
entry f_mul64 takes arg0..arg2
        F_DOUBLES
multiply64:
        UNPACK_DOUBLES(product_not_normal64)
multiply_significands:
        MULTIPLY_SIGNIFICANDS(b_low, add exponent, exponent, other_exponent)
        sne z, z, zero
        add exponent, exponent, 2 - 1023
        or rest, rest, z
        bgeu b_high, leading, round64

// After this one place, `rest` is zero or nothing more needs shifting.
shift_left64:
        DOUBLE_SIGNIFICAND
        add exponent, exponent, -1
        bltu b_high, leading, cancelled64

// Takes a number in b whose leading bit is in place, unless `exponent` is 0.
round64:
        bgeu exponent, limit, out_of_range64
pack64:
        sll exponent, exponent, 20
        li y, SIGN_BIT
        and x, b_low, 1
        or rest, rest, x
        sltu x, y, rest                 // above the half, or on it and odd
        and sign, sign, y
        add a_high, b_high, exponent
        add a_low, b_low, x
        or a_high, a_high, sign
        bltu a_low, x, carry64
        beq destination, 0, give_words, UNLIKELY
give_f64:
        li x, 2
        sw a_low, destination, 0
        sw a_high, destination, 4
        sw x, destination, FLOAT_WORDS
        RETURN
give64:
        bne destination, 0, give_f64, UNLIKELY
give_words:
        move R30, a_low
        move R31, a_high
        RETURN
carry64:
        add a_high, a_high, 1
        jump give64

cancelled64:
        or x, b_high, b_low
        bne x, 0, normalize64, LIKELY
        li sign, 0
        jump give_zero64

shift_by_21:
        srl b_high, b_low, 11
        sll b_low, b_low, 21
        add exponent, exponent, -21
// As round64, for an exact number that is not zero, with its leading bit anywhere.
normalize64:
        beq b_high, 0, shift_by_21, UNLIKELY
        move x, b_high
        COUNT_ZEROS(20)
        srl y, b_low, 1
        xor x, count, 31
        srl y, y, x
        sll b_high, b_high, count
        sll b_low, b_low, count
        sub exponent, exponent, count
        or b_high, b_high, y
        jump round64

out_of_range64:
        li u, KIND_INFINITE
        bge exponent, 0, give_kind64
        sub count, zero, exponent
        li exponent, 0
        srl x, count, 6
        bne x, 0, give_zero64
        call back0, shift_right64
        jump pack64

// Takes the kind in u.
give_kind64:
        beq u, KIND_NAN, give_nan64
        li b_high, 0x7FF << 20
        beq u, KIND_INFINITE, give_signed64
give_zero64:
        li b_high, 0
give_signed64:
        li x, SIGN_BIT
        and sign, sign, x
        or a_high, b_high, sign
        li a_low, 0
        jump give64
give_nan64:
        li a_high, 0xFFF << 19
        li a_low, 0
        jump give64

// Shifts b and `rest` by `count`, which is 1 to 63.
routine shift_right64, back0
        takes b_high, b_low, rest, count gives b_high, b_low, rest spoils count, x, y
        and x, count, 32
        beq x, 0, shift_bits64
        sne x, rest, zero
        or rest, b_low, x
        move b_low, b_high
        li b_high, 0
        and count, count, 31
        beq count, 0, shifted64
shift_bits64:
        sub x, zero, count
        sll y, rest, x
        srl rest, rest, count
        sne y, y, zero
        or rest, rest, y
        sll y, b_low, x
        srl b_low, b_low, count
        or rest, rest, y
        sll y, b_high, x
        srl b_high, b_high, count
        or b_low, b_low, y
shifted64:
        jump back0
