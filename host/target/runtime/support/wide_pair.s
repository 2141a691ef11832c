// Products and shifts of pairs.
#include "wide_pair.h"

        uses raise

entry pair takes arg0..arg2
        ENTER
        move low, arg0
        move top, X30
        and x, mode, FIELD_ONES(WIDE_OPERATION)
        bne x, WIDE_MUL, shift_pair
        move other_top, X31
        xor sign, top, other_top
        TAKE_MAGNITUDES
        mul x, top, other_low
        sne z, top, zero, 1
        high lost
        mul y, low, other_top
        and z, z, other_top
        high other_top
        mul low, low, other_low
        or lost, lost, z
        high top
        add x, x, y                     // one of them is 0, unless the result is lost already
        or lost, lost, other_top
        add top, top, x
        sltu x, top, x
        srl y, top, 31
        bge sign, 0, product_signed, LIKELY
        or lost, lost, x
        or z, low, top
        NEGATE(low, top)
        sge y, top, zero, 1
        and y, y, z
        li x, 0
product_signed:
        or y, y, x
        or lost, lost, y
pair_made:
        beq lost, 0, pair_fits, LIKELY
        and x, mode, WIDE_WRAPS
        bne x, 0, pair_fits, LIKELY
        RAISE(BITS_RANGE_OVER)
pair_fits:
        move arg0, top
        move arg1, low
        RETURN

shift_pair:
        srl z, count, 5
        beq x, WIDE_SAR, pair_right
        li lost, 0
        beq z, 0, left_by_bits, LIKELY
        blt count, 0, bad_pair_count, UNLIKELY
        sra lost, low, 31
        xor lost, lost, top
        move top, low
        li low, 0
        beq z, 1, left_by_bits, LIKELY
        or lost, lost, top
        li top, 0
left_by_bits:
        srl y, low, 1
        xor z, count, 31
        sll x, top, count
        srl y, y, z
        sll low, low, count
        or x, x, y
        sra y, x, count
        xor y, y, top
        move top, x
        or lost, lost, y
        jump pair_made

pair_right:
        beq z, 0, right_by_bits, LIKELY
        blt count, 0, bad_pair_count, UNLIKELY
        move low, top
        sra top, top, 31
        beq z, 1, right_by_bits, LIKELY
        move low, top
right_by_bits:
        add x, top, top
        xor y, count, 31
        srl low, low, count
        sll x, x, y
        sra top, top, count
        or low, low, x
        jump pair_fits

bad_pair_count:
        RAISE(BAD_R2)
