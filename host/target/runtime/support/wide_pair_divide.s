// Quotients and remainders of pairs. The low word of the quotient is estimated from the divisor's
// top 32 bits, never too high, and the remainder corrects it.
#include "wide_pair.h"

        uses wide_pair

#define divisor R08
#define reciprocal lost
#define places R09 // 31, less those by which the divisor was shifted
#define rest_top R0A
#define rest_low R0B
#define quotient_top R0C
#define quotient_low R0D

#define SUBTRACT(low, top, less_low, less_top, borrow) \
  sltu borrow, low, less_low; sub low, low, less_low; sub top, top, less_top; sub top, top, borrow

entry pair_division takes arg0..arg2
        ENTER
        move low, arg0
        move top, X30
        move other_top, X31
        move sign, top
        bodd mode, 1f                   // MOD
        xor sign, top, other_top
1:      TAKE_MAGNITUDES
        li quotient_top, 0
        move divisor, other_top
        bne other_top, 0, 1f, UNLIKELY
        beq other_low, 0, no_pair_divisor, UNLIKELY
        beq top, 0, divide_words, UNLIKELY
        divide top, other_low
        move divisor, other_low
1:      li places, 31
        NORMALIZE(divisor, places, x)
        xor z, places, 31
        bne other_top, 0, long_divisor, UNLIKELY
        srl x, low, 1
        sll rest_low, low, z
        srl x, x, places
        li places, 0
        remainder rest_top
        quotient quotient_top
        sll rest_top, rest_top, z
        or rest_top, rest_top, x
estimate_quotient:
        move x, divisor
        RECIPROCAL(reciprocal, x, y)
        mul x, rest_top, reciprocal
        high quotient_low
        add quotient_low, quotient_low, quotient_low
        mul x, quotient_low, divisor
        high y
        SUBTRACT(rest_low, rest_top, x, y, z)
        srl x, rest_low, 8
        sll y, rest_top, 24
        or x, x, y
        mul x, x, reciprocal
        high x
        srl x, x, 23
        add quotient_low, quotient_low, x
        beq other_top, 0, take_remainder, LIKELY
        srl quotient_low, quotient_low, places
        sne x, quotient_low, zero
        sub quotient_low, quotient_low, x
take_remainder:
        mul x, quotient_low, other_low
        high y
        mul z, quotient_top, other_low
        mul divisor, quotient_low, other_top
        SUBTRACT(low, top, x, y, places)
        sub top, top, z
        sub top, top, divisor
1:      move rest_low, low
        move rest_top, top
        SUBTRACT(rest_low, rest_top, other_low, other_top, x)
        blt rest_top, 0, pair_divided, LIKELY
        move low, rest_low
        move top, rest_top
        add quotient_low, quotient_low, 1
        jump 1b
pair_divided:
        bodd mode, 1f
        move low, quotient_low
        move top, quotient_top
1:      srl lost, top, 31
        bge sign, 0, pair_made, LIKELY
        NEGATE(low, top)
        jump pair_fits

long_divisor:
        srl x, other_low, 1
        sll y, top, 31
        srl x, x, places
        srl rest_low, low, 1
        srl rest_top, top, 1
        or divisor, divisor, x
        or rest_low, rest_low, y
        jump estimate_quotient

divide_words:
        divide low, other_low
        quotient quotient_low
        remainder low
        jump pair_divided

no_pair_divisor:
        RAISE(DIVISION_BY_ZERO)
