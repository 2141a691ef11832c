// Conversions to a float: from an integer, and from the other width.
#include "floats.h"

        uses single
        uses double

#define REBIAS (1023 - 127)

// Takes an integer in a_high. Unless that is 0, gives its magnitude in x with the leading bit in
// bit 31, and in z the float's sign and its exponent less one.
#define NORMALIZE_INTEGER(bias, fraction_bits, is_zero) \
  sra sign, a_high, 31; beq a_high, 0, is_zero, UNLIKELY; xor x, a_high, sign; sub x, x, sign; \
  and z, sign, 2 * (bias + 1); add z, z, bias + 30; NORMALIZE(x, z, y); \
  sll z, z, fraction_bits

entry f_from_int32 takes arg0, arg2
        ENTER
        WORD(a_high, arg0)
        jump from_int32
entry c_from_int32
        C_SINGLE
from_int32:
        NORMALIZE_INTEGER(127, 23, give32)
        srl b_high, x, 8
        and x, x, 0xFF
        and y, b_high, 1
        add x, x, 0x7F
        add x, x, y
        srl x, x, 8
        add a_high, z, b_high
        add a_high, a_high, x
        jump give32

entry f_from_int64 takes arg0, arg2
        ENTER
        WORD(a_high, arg0)
        jump from_int64
entry c_from_int64
        C_SINGLE
from_int64:
        li a_low, 0
        NORMALIZE_INTEGER(1023, 20, give64)
        srl b_high, x, 11
        sll a_low, x, 21
        add a_high, z, b_high
        jump give64

entry f_convert32 takes arg0, arg2
        F_SINGLE
        jump widen
entry c_convert32
        C_SINGLE
widen:
        add x, a_high, a_high
        srl z, x, 24
        srl b_high, x, 4
        li sign, SIGN_BIT
        add y, z, 1
        and y, y, 0xFE
        and sign, sign, a_high
        sll a_low, a_high, 29
        beq y, 0, widen_not_normal, UNLIKELY
        li y, REBIAS << 20
        or a_high, b_high, sign
        add a_high, a_high, y
        jump give64
widen_not_normal:
        sll y, a_high, 9
        beq x, 0, give_zero64, LIKELY
        sne u, y, zero
        add u, u, KIND_INFINITE
        bne z, 0, give_kind64
        move b_low, a_low
        li exponent, REBIAS
        li limit, 0x7FE
        li rest, 0
        jump normalize64

entry f_convert64 takes arg0, arg2
        F_DOUBLE
        jump narrow
entry c_convert64
        C_DOUBLE
narrow:
        add x, a_high, a_high
        sll y, a_high, 12
        srl z, x, 21
        srl b_high, y, 2
        srl x, a_low, 22
        sll y, a_low, 10
        or b_high, b_high, x
        sne y, y, zero
        move sign, a_high
        or u, b_high, y
        li x, 1 << 30
        or b_high, u, x
        li limit, 0xFE
        add exponent, z, -REBIAS - 1
        add z, z, -0x7FF
        bne z, 0, round32, LIKELY
        sne u, u, zero
        add u, u, KIND_INFINITE
        jump give_kind32

// From a wide integer. arg0 is the number of its highest 1, or -1 if it is zero, and arg1 its sign.
// X30, X31 and X32 are b_high, b_low and `rest`. X33 is the width.
entry f_from_parts takes arg0..arg2
        ENTER
        WORD(exponent, arg0)
        WORD(sign, arg1)
        move b_high, X30
        move b_low, X31
        move rest, X32
        move z, X33
        li u, KIND_ZERO
        add z, z, -32
        beq z, 0, single_from_parts
        blt exponent, 0, give_kind64
        li limit, 0x7FE
        add exponent, exponent, 1022
        jump round64
single_from_parts:
        blt exponent, 0, give_kind32
        sll y, b_low, 10
        sll b_high, b_high, 10
        srl x, b_low, 22
        or y, y, rest
        sne y, y, zero
        or b_high, b_high, x
        or b_high, b_high, y
        li limit, 0xFE
        add exponent, exponent, 126
        jump round32
