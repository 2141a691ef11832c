// The float operations that give an integer: comparison and truncation.
#include "floats.h"

        uses floats

// As REAL_* in program/word.h
#define EQUAL 1
#define GREATER 2
#define LESS 4
#define UNORDERED 8

entry f_compare32 takes arg0..arg2
        F_SINGLES
        jump compare32
entry c_compare32
        C_SINGLES
compare32:
        li a_low, 0
        li b_low, 0
        li limit, 0xFF << 24
        jump compare
entry c_compare64
        C_DOUBLES
        jump compare64
entry f_compare64 takes arg0..arg2
        F_DOUBLES
compare64:
        li limit, 0x7FF << 21
compare:
        sne u, a_low, zero
        sne v, b_low, zero
        add x, a_high, a_high
        add y, b_high, b_high
        or u, u, x
        or v, v, y
        li z, UNORDERED
        bltu limit, u, give_integer
        bltu limit, v, give_integer
        or u, u, v
        li z, EQUAL
        beq u, 0, give_integer
        beq a_high, b_high, compare_low
        slt x, a_high, b_high
order_known:
        and y, a_high, b_high           // two negative numbers are in the opposite order
        srl y, y, 31
        xor x, x, y
        add x, x, x
        add z, x, GREATER
give_integer:
        move arg0, z
        bne destination, 0, 1f, LIKELY
        move R30, z
1:      RETURN
compare_low:
        sltu x, a_low, b_low
        bne a_low, b_low, order_known
        jump give_integer

// These give the low 32 bits of the integer, and in arg1 a zero if that is all of it.
entry f_to_int32 takes arg0, arg2
        F_SINGLE
        jump to_int32
entry c_to_int32
        C_SINGLE
to_int32:
        add x, a_high, a_high
        srl exponent, x, 24
        sll y, a_high, 8
        li a_low, 0
        add exponent, exponent, -127
        jump truncate
entry c_to_int64
        C_DOUBLE
        jump to_int64
entry f_to_int64 takes arg0, arg2
        F_DOUBLE
to_int64:
        add x, a_high, a_high
        srl exponent, x, 21
        srl x, a_low, 21
        sll y, a_high, 11
        sll a_low, a_low, 11
        or y, y, x
        add exponent, exponent, -1023
// The significand is in y and a_low, from bit 31 down, and `exponent` is the true one.
truncate:
        li x, SIGN_BIT
        or y, y, x
        sra sign, a_high, 31
        xor count, exponent, 31
        li z, 0
        li u, 0
        blt exponent, 0, apply_float_sign
        srl x, exponent, 5
        bne x, 0, truncate_large
        srl z, y, count
        xor u, z, sign
        sub u, u, sign
        xor u, u, sign
        srl u, u, 31
apply_float_sign:
        xor z, z, sign
        sub z, z, sign
        move arg1, u
        jump give_integer
truncate_large:
        li u, 1
        bgeu x, 3, apply_float_sign
        beq x, 1, 1f
        move y, a_low
        li a_low, 0
1:      add y, y, y
        sll y, y, exponent
        srl z, a_low, count
        or z, z, y
        jump apply_float_sign
