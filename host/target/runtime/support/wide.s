// Integers of more than 32 bits; wide.h describes the entry. An operation finds its exact result,
// and finish_wide then fits that to the width.
#include "../protocol.h"
#include "digits.h"

        uses digits
        uses raise
        uses wide_product

// Takes the width in v. Gives the operand's own in z, which for an unknown tag is the largest.
#define OPEN(number, NAME, offset, description) \
        move z, description; get_tag y, z; move number, offset; or z, z, zero; \
        SIZE_OF(number##_size, z); beq y, 0, 8f, LIKELY; \
        sw z, base, WIDE_NARROW_##NAME; li number, WIDE_NARROW_##NAME; li number##_size, 4; \
        add z, y, -UNKNOWN_TAG; seq z, z, zero, 1; srl z, z, 1; or z, z, y; \
        8: advance number, base, number; \
        bge z, v, 9f, LIKELY; \
        and y, mode, WIDE_LOOSE_##NAME; beq y, 0, too_narrow, UNLIKELY; \
        beq z, 0, too_narrow, UNLIKELY; 9:

too_narrow:
        RAISE(BAD_BITS)
out_of_range:
        RAISE(BITS_RANGE_OVER)
bad_count:
        RAISE(BAD_R2)

entry wide takes arg0..arg2
        ENTER
        move mode, X32
        lw base, own_table, WIDE_POINTER
        WIDTH(v)
        and carry, mode, FIELD_ONES(WIDE_OPERATION)
        OPEN(a, A, arg0, X30)
        bge carry, WIDE_COPY, one_source
        move u, z
        OPEN(b, B, arg1, X31)
        bne carry, WIDE_ADD, not_addition
        call back1, align
        call back0, add_digits
        add fill, u, v
        add fill, fill, carry
        sra fill, fill, 31

// Takes `result`, `size` and `fill`.
finish_wide:
        WIDTH(v)
        advance u, base, arg2
        SIZE_OF(z, v)
        bne result, u, place_result
        bltu size, z, place_result
result_placed:
        advance to, u, z
        lw x, to, -4
        sub v, zero, v
        sll y, x, v
        and carry, mode, WIDE_WRAPS
        sra y, y, v
        bne carry, 0, result_fits
        bne x, y, out_of_range, UNLIKELY
        sra x, y, 31
check_upper:
        bne x, fill, out_of_range, UNLIKELY
        bgeu z, size, result_fits, LIKELY
        lw x, result, z, 0
        add z, z, 4
        jump check_upper
result_fits:
        sw y, to, -4
        move arg0, y
        RETURN
place_result:
        move from, result
        move to, u
        call back0, copy_digits
        jump result_placed

not_addition:
        beq carry, WIDE_SUB, wide_subtract
        beq carry, WIDE_MUL, wide_multiply
        beq carry, WIDE_COMPARE, wide_compare
        beq carry, WIDE_DIV, wide_divide
        beq carry, WIDE_MOD, wide_divide
        beq carry, WIDE_SHL, wide_shift
        beq carry, WIDE_SAR, wide_shift
        beq carry, WIDE_SBX, wide_extend
        beq carry, WIDE_EXTEND, wide_extend

// OR is AND with XOR added, so two masks choose among them.
        call back1, align
        li x, WIDE_XOR
        sne a, carry, x, 1              // takes the AND
        li x, WIDE_AND
        sltu b, carry, x, 1             // takes the XOR
        li z, 0
logic_digit:
        lw x, from, 0
        lw y, other, 0
        advance to, to, 4
        and fill, x, y
        xor x, x, y
        and fill, fill, a
        and x, x, b
        or fill, fill, x
        sw fill, to, -4
        or z, z, fill
        advance from, from, 4
        advance other, other, 4
        bltu to, end, logic_digit
        sra fill, fill, 31
        bne carry, WIDE_TEST, finish_wide
        move arg0, z
        RETURN

wide_subtract:
        call back1, align
        call back0, subtract_digits
        sub fill, u, v
        sub fill, fill, carry
        sra fill, fill, 31
        jump finish_wide

wide_compare:
        call back1, align
        sub z, u, v
        bne z, 0, compared
compare_digit:
        add size, size, -4
        blt size, 0, compared
        lw x, from, size, 0
        lw y, other, size, 0
        beq x, y, compare_digit
        sltu z, x, y, 1
        or z, z, 1
compared:
        move arg0, z
        RETURN

// Makes the operands equally long. Gives their fills in u and v, and the pointers for a loop that
// makes `result`, which is the destination itself if that has room.
routine align, back1
        takes a, a_size, b, b_size, v, base, arg2
        gives u, v, from, other, to, end, result, size
        spoils a, b, fill, x, y, z
        move size, a_size
        bne a_size, b_size, lengthen
aligned:
        SIZE_OF(z, v)
        advance x, a, size
        advance y, b, size
        lw u, x, -4
        lw v, y, -4
        move result, arg2
        bgeu z, size, 1f, LIKELY
        lw result, base, WIDE_SCRATCH_RESULT
1:      sra u, u, 31
        sra v, v, 31
        advance result, base, result
        move from, a
        move other, b
        move to, result
        advance end, to, size
        jump back1
lengthen:
        SCRATCH(to, A)
        bltu a_size, b_size, lengthen_a
        move from, b
        move b, to
        move size, b_size
        move z, a_size
        jump lengthen_one
lengthen_a:
        move from, a
        move a, to
        move z, b_size
lengthen_one:
        SIGN_OF(fill, from, size)
        call back0, copy_digits
        move size, z
        jump aligned

// Gives b's nearest 32-bit value in y.
routine take_count, back0 takes b, b_size gives y spoils from, size, end, fill, carry, x, z
        move from, b
        move size, b_size
        jump inspect_digits

wide_extend:
        move other, carry
        call back0, take_count
        add x, y, -1
        bgeu x, v, bad_count, UNLIKELY
        beq other, WIDE_EXTEND, 1f
        blt u, y, too_narrow, UNLIKELY
1:      sub v, zero, y
        SIZE_OF(z, y)
        SIGN_OF(fill, a, a_size)
        SCRATCH(result, RESULT)
        move from, a
        move size, a_size
        move to, result
        call back0, copy_digits
        lw x, end, -4
        move size, z
        sll x, x, v
        sra x, x, v
        sw x, end, -4
        sra fill, x, 31
        jump finish_wide

wide_shift:
        move other, carry
        call back0, take_count
        blt y, 0, bad_count, UNLIKELY
        move u, y
        beq other, WIDE_SAR, 1f
        sub u, zero, y
1:      SIGN_OF(fill, a, a_size)
        call back1, shift_digits
        jump finish_wide

// Gives a, shifted right by u, which may be negative. A left shift by the whole width has the same
// low bits as any longer one, and overflows just the same.
routine shift_digits, back1
        takes a, a_size, fill, u, mode, base
        gives result, size
        spoils to, end, other, carry, x, y, z, u, v
        WIDTH(v)
        move size, a_size
        sub v, zero, v
        bge u, 0, shift_bounded
        bge u, v, 1f, LIKELY
        move u, v
1:      sra x, u, 5
        sll x, x, 2
        sub size, size, x
shift_bounded:
        SCRATCH(result, RESULT)
        move to, result
        li v, 0
        move back0, back1
        jump extract_bits

one_source:
        move from, a
        move size, a_size
        beq carry, WIDE_INSPECT, wide_inspect
        beq carry, WIDE_FROM_DOUBLE, from_double
        beq carry, WIDE_TO_PARTS, to_parts
        move result, a
        SIGN_OF(fill, a, a_size)
        jump finish_wide

wide_inspect:
        call back0, inspect_digits
        move arg0, x
        move arg1, y
        move arg2, carry
        RETURN

from_double:
        lw x, a, 0
        lw b, a, 4
        sw x, base, WIDE_NARROW_A
        sll y, b, 12
        srl y, y, 12
        li x, 1 << 20
        or y, y, x
        sw y, base, WIDE_NARROW_B
        advance a, base, WIDE_NARROW_A
        add x, b, b
        srl x, x, 21
        li u, 1023 + 52
        sub u, u, x
        add x, x, -0x7FF
        bne x, 0, is_finite, LIKELY
        and x, mode, WIDE_WRAPS
        beq x, 0, out_of_range
        li u, 64
is_finite:
        li fill, 0
        call back1, shift_digits
        sra v, b, 31
        jump finish_magnitude

to_parts:
        SCRATCH(to, A)
        call back1, take_magnitude
        move arg1, fill
        move a, from
        move a_size, size
        lw x, end, 0
        sll b, size, 3
count_bits:                             // b ends as the number of the highest 1, or as -1
        add b, b, -1
        blt x, 0, bits_counted
        add x, x, x
        bne b, -1, count_bits
bits_counted:
        move arg0, b
        sll x, a_size, 3
        sub u, b, x
        add u, u, -(64 + 20)
        add size, size, 12
        SCRATCH(result, RESULT)
        move to, result
        li fill, 0
        li v, 0
        call back0, extract_bits
        lw x, end, -4
        move X30, x
        lw x, end, -8
        move X31, x
        lw x, end, -12
        advance end, end, -12
gather_rest:
        lw y, result, 0
        advance result, result, 4
        sne y, y, zero
        or x, x, y
        bltu result, end, gather_rest
        move X32, x
        RETURN
