// From a float to the integer that is its whole part.
#include "floats.h"

        uses floats

// These give the significand in y and a_low, from bit 31 down, and the true exponent.
#define OPEN_SINGLE \
  add x, a_high, a_high; srl exponent, x, 24; sll y, a_high, 8; OPEN(127)
#define OPEN_DOUBLE \
  add x, a_high, a_high; srl exponent, x, 21; srl x, a_low, 21; sll y, a_high, 11; \
  sll a_low, a_low, 11; or y, y, x; OPEN(1023)
#define OPEN(bias) \
  li x, SIGN_BIT; add exponent, exponent, -bias; or y, y, x; xor count, exponent, 31; \
  sra sign, a_high, 31

#define RETURN_IF_SMALL \
  srl z, y, count; bgeu exponent, 31, 9f, UNLIKELY; xor z, z, sign; sub R30, z, sign; RETURN; \
  9: li destination, 0

// These give the low 32 bits of the integer, and in arg1 a zero if that is all of it.
entry c_to_int32
        borrow
        or a_high, R30, R30
        OPEN_SINGLE
        RETURN_IF_SMALL
        li a_low, 0
        jump truncate
entry c_to_int64
        borrow
        or a_high, R31, R31
        or a_low, R30, R30
        OPEN_DOUBLE
        RETURN_IF_SMALL
        jump truncate
entry f_to_int32 takes arg0, arg2
        F_SINGLE
        OPEN_SINGLE
        li a_low, 0
        jump truncate
entry f_to_int64 takes arg0, arg2
        F_DOUBLE
        OPEN_DOUBLE
truncate:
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
        move arg0, z
        bne destination, 0, 1f, LIKELY
        move R30, z
1:      RETURN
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
