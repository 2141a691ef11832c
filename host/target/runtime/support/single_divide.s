// Division of singles. A line gives the reciprocal, too small by a part e of at most 1/9. Three
// steps of Goldschmidt's method leave e^8, so the quotient's 25 bits are at most 1 too small, and
// the remainder corrects that.
#include "floats.h"

        uses single

// The quotient is in v, and e in u. The argument is a word to run while the product is awaited.
#define REFINE(...) mul x, v, u; __VA_ARGS__; high y
#define SQUARE_PART mul x, u, u; high u; add v, v, y

entry f_div32 takes arg0..arg2
        F_SINGLES
        jump divide32
quotient_not_normal32:
        call back2, unpack_singles_slowly
        INVERT_KIND(v)
        or u, u, v
        beq u, 0, divide_significands32
        jump give_kind32
entry c_div32
        C_SINGLES
divide32:
        UNPACK_SINGLES(quotient_not_normal32)
divide_significands32:
        sll z, b_high, 8
        li u, 0x38E39 << 14             // 16/9, as 1 is in bit 31
        mul x, z, u
        sltu count, a_high, b_high
        high y
        li u, 0x15555 << 14             // 8/3
        sll a_high, a_high, count
        sub y, u, y
        mul x, z, y
        sll v, a_high, 7
        high u
        mul x, v, y
        sub exponent, exponent, other_exponent
        high v
        xor u, u, -1
        add u, u, u
        REFINE(sub exponent, exponent, count)
        SQUARE_PART
        REFINE(add exponent, exponent, 126)
        SQUARE_PART
        REFINE(sll a_high, a_high, 24)
        add v, v, y
        srl v, v, 6
        mul x, v, b_high
        sub a_high, a_high, x
        bltu a_high, b_high, corrected32, LIKELY
        sub a_high, a_high, b_high
        add v, v, 1
corrected32:
        sne x, a_high, zero
        sll b_high, v, 6
        or b_high, b_high, x
        jump round32
