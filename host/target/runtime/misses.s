// A use of an object whose shared descriptor holds another faults as if the object were dead. If it
// is on its shelf, the descriptor is filled, and the word runs again.
//
// Nothing here changes more than the core's table, so a handler may do it at any word of the
// kernel. The kernel's own words miss too, and lose only w0 to w2 by it.
#include "shelves.h"

#define RUN_BITS 4 // so many bits of a name count within a *run*, which is fetched together

#define scratch zero

// Takes what get_pointer gave in w0, and get_fault in w1.
handler miss
        IF_UNSHARED(w0, w2, no_miss)
object_misses:                          // the profiler watches this word
        FIND_SHELF(w2, w0, no_miss)
        lbu scratch, w2, SHELF_ATTRIBUTES
        and w0, w0, ~ATTRIBUTE_BITS
        or w0, w0, scratch
        SHELVED_BOUNDS(w2, w0, scratch, really_dead)
        set_descriptor w0, w2
        sll w2, w1, 32 - OSE_CODE_BITS
        li zero, 0
        srl w2, w2, 32 - OSE_CODE_BITS
        blt w1, 0, kernel_missed, UNLIKELY

// Objects that were made in turn are often used in turn.
        srl t0, w0, OSE_ADDRESS_BITS + RUN_BITS
        lw t1, root, AT_LAST_MISS
        set_tag w2, w2, pointer_tag
        sw t0, root, AT_LAST_MISS
        sub t1, t1, t0
        add t1, t1, 1
        bltu t1, 3, fetch_run, UNLIKELY
        leave w2
kernel_missed:
        set_tag w2, w2, pointer_tag
        jump w2
really_dead:
        li zero, 0
        jump no_miss

#define FETCH(bounds) \
  bltu bounds, RETIRED + 1, 9f, UNLIKELY; set_descriptor t0, bounds; 9: add t0, t0, t2

fetch_run:
        sll t0, t0, OSE_ADDRESS_BITS + RUN_BITS
        FIND_SHELF(t1, w0, no_miss)
        SLOT_OF(t3, t0)
        and w0, w0, ATTRIBUTE_BITS
        index t1, t1, t3, 2
        or t0, t0, w0
        li t2, ONE_DESCRIPTOR
        advance t3, t1, 4 << RUN_BITS
1:      lw t4, t1, 0; lw t5, t1, 4; lw t6, t1, 8; lw t7, t1, 12
        lw t8, t1, 16; lw t9, t1, 20; lw t10, t1, 24; lw t11, t1, 28
        FETCH(t4); FETCH(t5); FETCH(t6); FETCH(t7); FETCH(t8); FETCH(t9); FETCH(t10); FETCH(t11)
        advance t1, t1, 32
        bne t1, t3, 1b
        leave w2

// The table will not do for these two, since a handler may change it at any time.
handler look_up_shared
        IF_UNSHARED(w0, w1, look_up_unshared)
        srl w1, w0, FIELD_LOW(OSE_PTR_GENERATION)
        add w1, w1, -1
        bgeu w1, SHELF_COUNT, 1f, UNLIKELY // an integer
        FIND_SHELF(w2, w0, 1f)
        lbu w1, w2, SHELF_ATTRIBUTES
        and w0, w0, ~ATTRIBUTE_BITS
        or w1, w1, w0
        SHELVED_BOUNDS(w2, w0, w0, 1f)
        jump back0
1:      li w1, 0
        li w2, 0
        jump back0

handler sweep_shared
        IF_UNSHARED(t0, t6, sweep_unshared)
        FIND_SHELF(t6, t0, is_stale)
        SHELVED_BOUNDS(t6, t0, t7, is_stale)
        jump not_stale
