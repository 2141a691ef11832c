// The distance between two pointers into one live array, for PDIF and the ordering comparisons.
#include "kernel.h"

// Takes them in arg0 and arg1, and in arg2 the type code that they must have, or -1 for any. Gives
// the distance in bytes in arg0.
entry gate_distance
vector gate_distance_in_handler
        move t0, arg0
        move t1, arg1
        move t2, arg2
        get_tag t3, t0
        get_tag t4, t1
        get_attributes t5, t0
        get_attributes t6, t1
        and t3, t3, t4
        xor t4, t5, t0
        xor t7, t6, t1
        or t4, t4, t7
        srl t4, t4, FIELD_LOW(OSE_PTR_GENERATION)
        bne t4, 0, look_up_both, UNLIKELY
compare_pointers:
        and t7, t5, FIELD_ONES(OSE_DESCRIPTOR_TYPE)
        and t8, t6, FIELD_ONES(OSE_DESCRIPTOR_TYPE)
        bne t3, pointer_tag, not_comparable
        beq t7, OSE_TYPE_CODE, not_comparable
        beq t8, OSE_TYPE_CODE, not_comparable
        xor t6, t0, t1
        srl t6, t6, FIELD_LOW(OSE_PTR_DESCRIPTOR)
        bne t4, 0, one_is_dead
        beq t2, -1, 1f, LIKELY
        bne t2, t7, not_comparable
1:      bne t6, 0, different_arrays
        sub t0, t0, t1
        move arg0, t0
        leave site
look_up_both:
        LOOK_UP(t0)
        move t5, w1
        LOOK_UP(t1)
        move t6, w1
        xor t4, t5, t0
        xor t7, t6, t1
        or t4, t4, t7
        srl t4, t4, FIELD_LOW(OSE_PTR_GENERATION)
        jump compare_pointers
not_comparable:
        RAISE(TYP_MISMATCH)
one_is_dead:
        RAISE(DEAD_PTR)
different_arrays:
        RAISE(PTR_RANGE_OVER)
