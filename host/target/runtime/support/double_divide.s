// Division of doubles, in two digits of 27 bits. A digit comes from a reciprocal, and is never too
// large; the remainder is exact, so what a digit lacks is made up by the next, or at the end.
#include "floats.h"

        uses double

// The remainder is in a, and stays below 2^56.
#define DIGIT(digit) \
  sll x, a_high, 8; srl y, a_low, 24; sll a_high, a_high, 27; or x, x, y; mul x, x, u; \
  srl y, a_low, 5; high digit; sll a_low, a_low, 27; or a_high, a_high, y; srl digit, digit, 1; \
  mul y, digit, b_high; mul x, digit, b_low; high count; sub a_high, a_high, y; \
  sltu y, a_low, x; sub a_low, a_low, x; sub a_high, a_high, count; sub a_high, a_high, y

entry c_div64
        C_DOUBLES
        jump divide64
quotient_not_normal64:
        call back2, unpack_slowly
        INVERT_KIND(v)
        or u, u, v
        beq u, 0, divide_significands64
        jump give_kind64
entry f_div64 takes arg0..arg2
        F_DOUBLES
divide64:
        UNPACK_DOUBLES(quotient_not_normal64)
divide_significands64:
        sll x, b_high, 11
        srl y, b_low, 21
        sub exponent, exponent, other_exponent
        or x, x, y
        RECIPROCAL(u, x, y)
        sltu x, a_low, b_low
        add exponent, exponent, 1022
        sub x, a_high, x
        bgeu x, b_high, dividend_is_larger64
        srl x, a_low, 31
        add a_high, a_high, a_high
        add a_low, a_low, a_low
        or a_high, a_high, x
        add exponent, exponent, -1
dividend_is_larger64:
        DIGIT(z)
        DIGIT(v)
correct64:
        sltu x, a_low, b_low
        sub y, a_high, b_high
        sub y, y, x
        blt y, 0, corrected64
        move a_high, y
        sub a_low, a_low, b_low
        add v, v, 1
        jump correct64
corrected64:
        or x, a_high, a_low
        sne x, x, zero
        sll rest, v, 30
        srl v, v, 2
        sll b_low, z, 25
        srl b_high, z, 7
        add b_low, b_low, v
        sltu y, b_low, v
        or rest, rest, x
        add b_high, b_high, y
        jump round64
