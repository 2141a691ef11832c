// Names for new objects, when few descriptors are left. A shelf is a block of the heap, and all its
// objects have the same attributes. A slot is used once between two sweeps.
#include "heap.h"

        uses allocate
        uses misses

#define WORTH_SWEEPING (8 * SHARED_DESCRIPTORS) // retired slots

#define generation t10
#define shelf t11
#define FIND_LISTING(into) index into, root, generation, 1
#define LISTING (AT_SHELVES - 2)

// Makes the next slot of the open shelf a free one.
handler find_shared_name
        lw generation, root, AT_OPEN_SHELF
        li t5, SHELF_COUNT + 1
        li t9, SHARED_DESCRIPTORS
        beq generation, 0, other_shelf, UNLIKELY
try_shelf:
        NUMBERED_SHELF(shelf, generation, other_shelf)
        lbu t7, shelf, SHELF_ATTRIBUTES
        lbu t8, shelf, SHELF_NEXT
        bne t7, t2, other_shelf, UNLIKELY
1:      sb t8, shelf, SHELF_NEXT
        beq t8, t9, other_shelf, UNLIKELY
        lw t7, shelf, t8, 2
        add t8, t8, 1
        bne t7, 0, 1b, UNLIKELY
        sw generation, root, AT_OPEN_SHELF
        li t0, 1
        jump back2
other_shelf:
        add t5, t5, -1
        add generation, generation, 1
        beq t5, 0, need_shelf, UNLIKELY
        bltu generation, SHELF_COUNT + 1, try_shelf
        li generation, 1
        jump try_shelf

need_shelf:
        lw t6, root, AT_RETIRED_SLOTS
        li t7, WORTH_SWEEPING
        li t4, OSE_TRAP_ALLOC_PTRCTRL_ERR
        bge t6, t7, sweep
        li generation, 1
1:      FIND_LISTING(t0)
        lhu t6, t0, LISTING
        add generation, generation, 1
        beq t6, 0, new_shelf, UNLIKELY
        bne generation, SHELF_COUNT + 1, 1b
no_shelf:
        lw t0, root, AT_RETIRED_SLOTS
        sw zero, root, AT_OPEN_SHELF
        bne t0, 0, sweep
        add t6, spare_descriptors, SPARE_BIAS
        bne t1, OWNER_STACK, 1f         // which may take the reserve
        move t0, free_descriptor
        bne t0, 0, 1f
        bne t6, 0, find_descriptors
1:      jump back2
new_shelf:
        lw t4, root, AT_SHELF_BYTES
        call back1, take_block
        bne t5, 0, 1f, LIKELY
        li t4, OSE_TRAP_MALLOC_ERROR
        jump no_shelf
1:      advance t6, root, t5
        advance t7, t6, t4
1:      advance t7, t7, -8
        sw zero, t7, 0
        sw zero, t7, 4
        bne t7, t6, 1b
        or t4, t4, OWNER_CONTEXT
        add t5, t5, SHELF_BIAS
        sw t4, t6, 0
        sb t2, t6, SHELF_BIAS + SHELF_ATTRIBUTES
        sh t5, t0, LISTING
        jump find_shared_name

// Takes the object's address in t5, and its bounds in t8.
handler describe_shared
        lw t7, root, AT_OPEN_SHELF
        beq t7, 0, describe_unshared, UNLIKELY
        sll t0, t7, FIELD_LOW(OSE_PTR_GENERATION)
        index t6, root, t7, 1
        or t0, t0, t5
        lhu t6, t6, LISTING
        advance t6, root, t6
        lbu t7, t6, SHELF_NEXT
        add t5, t7, FIRST_SHARED_DESCRIPTOR
        NAME_OF(t5, t5)
        index t6, t6, t7, 2
        or t0, t0, t5
        and t7, t0, ~ATTRIBUTE_BITS
        sw t8, t6, 0
        or t7, t7, t2
        set_descriptor t7, t8
        set_tag t0, t0, pointer_tag
        jump back3

routine release_shared, back0 takes t0 spoils w0, w1
        FIND_SHELF(w0, t0, 1f)
        SLOT_OF(w1, t0)
        index w0, w0, w1, 2
        li w1, RETIRED
        sw w1, w0, 0
        lw w0, root, AT_RETIRED_SLOTS
        WITHOUT_GENERATION(w1, t0)
        add w0, w0, 1
        sw w0, root, AT_RETIRED_SLOTS
        set_descriptor w1, zero
1:      jump back0

// Before a merge. The open shelf stays if an object may be about to get a slot there.
handler give_up_empty_shelves
        li generation, SHELF_COUNT
next_shelf:
        NUMBERED_SHELF(shelf, generation, shelf_kept)
        lw t12, root, AT_OPEN_SHELF
        bge spare_descriptors, HEAP_SHARES_BELOW, 1f
        beq generation, t12, shelf_kept
1:      advance t12, shelf, 4 * SHARED_DESCRIPTORS
1:      lw t6, t12, -4
        advance t12, t12, -4
        bgeu t6, RETIRED + 1, shelf_kept, UNLIKELY
        bne t12, shelf, 1b
        lw t6, root, AT_SHELF_BYTES
        lw t7, root, AT_RETIRED_SLOTS
        FIND_LISTING(t12)
        sw t6, shelf, -SHELF_BIAS
        li w0, 0
        li t6, RETIRED
        or t7, t7, 1
        sh t6, t12, LISTING
        sw t7, root, AT_RETIRED_SLOTS
shelf_kept:
        add generation, generation, -1
        bne generation, 0, next_shelf
        jump shelves_given_up

// After a sweep
routine revive_shelves, back0 spoils t6..t10
        lw t6, root, AT_RETIRED_SLOTS
        li generation, SHELF_COUNT
        beq t6, 0, shelves_revived, LIKELY
        sw zero, root, AT_RETIRED_SLOTS
revive_shelf:
        NUMBERED_SHELF(t6, generation, revive_generation)
        sb zero, t6, SHELF_NEXT
        advance t7, t6, 4 * SHARED_DESCRIPTORS
1:      lw t9, t7, -4
        advance t7, t7, -4
        bne t9, RETIRED, 2f, LIKELY
        sw zero, t7, 0
2:      bne t7, t6, 1b
        jump 1f
revive_generation:
        FIND_LISTING(t8)
        sh zero, t8, LISTING
1:      add generation, generation, -1
        bne generation, 0, revive_shelf
shelves_revived:
        jump back0
