// The arrays of a system call. P31 gives byte_count bytes and P32 gives number_bytes. Any type may
// be met here, so the checks that a typed load would make are made by hand.
#include "calls.h"

#define element t0
#define at t1
#define left t2 // bytes still to send
#define type t3
#define step t4  // the bytes of a slot
#define taken t5 // the bytes that are sent of each

// Checks every element, or sends it.
routine walk_arrays, back3 takes sending, number, byte_count, number_bytes spoils t0..t8, w0..w2
        beq byte_count, 0, walk_numbers
        move at, P31
        move left, byte_count
        call back1, open_array
        add t0, number, -CALL_FILE_WRITE
        beq t0, 0, walk_bytes
        li taken, 1
        beq type, CODE_OF_UINT8, walk_bytes, LIKELY
        call back1, require_numbers
walk_bytes:
        call back2, walk_array
walk_numbers:
        bne number_bytes, 0, 1f
        jump back3
1:      move at, P32
        move left, number_bytes
        call back1, open_array
        call back1, require_numbers
        move back2, back3

// Takes the array's bounds in t8.
routine walk_array, back2
        takes sending, at, left, type, step, taken, t8
        gives type, step, taken
        spoils element, at, left, t6..t8, w0..w2
        call back1, check_extent
        bne sending, 0, 1f
        bne type, OSE_TYPE_RAW, 1f
        jump back2                      // raw bytes are always defined
1:      hook send_constant
send_memory:
        advance at, root, t6
next_element:
        beq step, 4, word_element
        beq step, 2, half_element, LIKELY
        lb element, at, 0
        jump 1f
word_element:
        lw element, at, 0
        jump 1f
half_element:
        lh element, at, 0
1:      beq sending, 0, check_element
        jump put_element
element_done:
        advance at, at, step
        blt zero, left, next_element
        jump back2

// Gives the first element's distance from DATA_BASE, in t6.
routine check_extent, back1 takes at, left, step, taken, t8 gives t6 spoils t0, t7, t8
        hook check_constant_extent
check_memory_extent:
        ADDRESS_OF(t6, at)
        add t7, left, taken
        srl t0, taken, 1
        add t7, t7, -1
        srl t7, t7, t0
        mul t7, t7, step
        srl t0, t8, FIELD_LOW(OSE_DESCRIPTOR_MINUS_BASE)
        sll t0, t0, FIELD_LOW(OSE_DESCRIPTOR_MINUS_BASE)
        sub t0, zero, t0
        srl t0, t0, NAME_BITS
        bltu t6, t0, outside_array
        sub t8, zero, t8
        ADDRESS_OF(t8, t8)
        add t7, t7, t6
        bltu t8, t7, outside_array
        li t7, DATA_BASE
        sub t6, t6, t7
        lbu t0, root, t6, 0             // a device's registers are no array
        jump back1
outside_array:
        RAISE(PTR_RANGE_OVER)

// Gives the array's attributes in t7, and its bounds in t8.
routine open_array, back1 takes at gives type, step, taken, t7, t8 spoils t0, t6, w0..w2
        get_tag t6, at
        LOOK_UP(at)
        move t7, w1
        move t8, w2
        bne t6, pointer_tag, wrong_array
        xor t6, t7, at
        srl t6, t6, FIELD_LOW(OSE_PTR_GENERATION)
        and type, t7, FIELD_ONES(OSE_DESCRIPTOR_TYPE)
        li t0, OSE_TRAP_DEAD_PTR
        bne t6, 0, trap_at_site, UNLIKELY
        beq type, OSE_TYPE_CODE, wrong_array
        SCALE_OF(t6, type)
        li step, 1
        sll step, step, t6
        advance t6, root, type
        lbu taken, t6, AT_FILE_BYTES
        beq type, CODE_OF_VPTR, wrong_array
        jump back1

routine require_numbers, back1 takes type
        beq type, OSE_TYPE_RAW, 1f
        bne type, CODE_OF_SINT32, wrong_array
1:      jump back1
wrong_array:
        RAISE(TYP_MISMATCH)

check_element:
        sub left, left, taken
        li t7, -HALF_MARK
        beq step, 2, compare_mark, LIKELY
        li t7, -BYTE_MARK
        beq step, 1, compare_mark
        get_tag element, element
        move t7, pointer_tag
compare_mark:
        bne element, t7, element_done
        RAISE(BAD_BITS)

put_element:
        move t6, taken
put_element_byte:
        PUT_BYTE(element)
        srl element, element, 8
        add left, left, -1
        add t6, t6, -1
        beq left, 0, 1f
        bne t6, 0, put_element_byte, UNLIKELY
1:      call back0, make_room
        jump element_done
