// An object is a block of the heap with a descriptor.
#include "heap.h"

        uses heap
        uses descriptors

// Makes an object of the size t3, with the attributes t2, for the owner t1. Gives its pointer in t0
// and its block's size in t4, or else 0 and a trap.
routine allocate, back3 takes t1..t3 gives t0, t4 spoils t5..t13, w0..w2, t1
        NEED_NAME(1f)
        BLOCK_SIZE(t4, t3, HEADER_BYTES)
        point back1, 2f
        POP_EXACT_BLOCK
        jump fill_block
2:      bne t5, 0, fill_block, LIKELY
        li t4, OSE_TRAP_MALLOC_ERROR
        li t0, 0
1:      jump back3

// The same in the block t5, after NEED_NAME. The elements are never written, or
// zero if they are raw.
routine fill_block, back3 takes t1..t5 gives t0 spoils t5..t9
        advance t6, root, t5
        advance t7, t6, t4
        or t8, t4, t1
        sw t8, t6, 0
        li t8, 0
        and t9, t2, FIELD_ONES(OSE_DESCRIPTOR_TYPE)
        beq t9, OSE_TYPE_RAW, fill, LIKELY
        li t8, DEAD_POINTER
        set_tag t8, t8, pointer_tag
        bge t9, TYPE_CODE(2, 0, 0), fill, LIKELY
        li t8, BYTE_MARK * 0x01010101
        blt t9, TYPE_CODE(1, 0, 0), fill
        li t8, HALF_MARK * 0x00010001
fill:
        sw t8, t6, HEADER_BYTES
        advance t6, t6, BLOCK_ALIGNMENT
        advance t9, t7, -64
        bltu t9, t6, 2f, LIKELY
1:      FILL_EIGHT(t8, t6, 0)
        FILL_EIGHT(t8, t6, 32)
        advance t6, t6, 64
        bgeu t9, t6, 1b, LIKELY
2:      beq t6, t7, describe_block
1:      advance t7, t7, -8
        sw t8, t7, 0
        sw t8, t7, 4
        bne t7, t6, 1b

routine describe_block, back3 takes t2, t3, t5 gives t0 spoils t5..t8
        add t5, t5, first_object
        sll t6, t5, NAME_BITS
        li t8, BOUNDS(0, 0)
        sub t8, t8, t5
        sub t8, t8, t3
        NAME_OF(t0, free_descriptor)
        sub t8, t8, t6
        bge spare_descriptors, HEAP_SHARES_BELOW, describe_unshared, LIKELY
        hook describe_shared
describe_unshared:
        get_bounds free_descriptor, t0
        or t7, t0, t2
        or t0, t0, t5
        set_descriptor t7, t8
        add spare_descriptors, spare_descriptors, -1
        set_tag t0, t0, pointer_tag
        jump back3

// Frees the object that find_block finds, or gives its trap.
routine free, back2 takes t0..t3 gives t1 spoils t4..t9, w0..w2
        call back1, find_block
        bne t1, 0, 1f, UNLIKELY
        hook call back0, check_owner
        RELEASE_NAME
        hook call back0, object_released
        move back0, back2
        jump release_block
1:      jump back2

// The object at t0 must have the owner t1, the attributes t2, and the size t3 (or any, if t3 is
// -1). Gives a trap in t1; or 0, with the block in t5, the object's size in t6 and the block's in
// t4.
routine find_block, back1 takes t0..t3 gives t1, t4..t6 spoils t7, t8, w0..w2
        get_tag t4, t0
        get_attributes t5, t0
        get_bounds t6, t0
        bne t4, pointer_tag, not_an_object
        xor t4, t5, t0
        srl t4, t4, FIELD_LOW(OSE_PTR_GENERATION)
        IF_UNSHARED(t0, t7, 1f)
        li t4, 1
1:      beq t4, 0, 1f, LIKELY
        LOOK_UP(t0)
        move t5, w1
        xor t4, w1, t0
        srl t4, t4, FIELD_LOW(OSE_PTR_GENERATION)
        move t6, w2
        bne t4, 0, already_dead
1:      and t5, t5, ATTRIBUTE_BITS
        sll t7, t0, NAME_BITS
        bne t5, t2, not_an_object

        srl t5, t7, NAME_BITS           // as BOUNDS made them, if this is the object's start
        add t6, t6, t7
        srl t7, t6, FIELD_LOW(OSE_DESCRIPTOR_MINUS_BASE)
        and t4, t5, 3
        or t7, t7, t4
        bne t7, 0, not_an_object
        li t7, BOUNDS(0, 0)
        sub t7, t7, t5
        sub t5, t5, first_object
        sub t6, t7, t6
        blt t5, heap_start, not_an_object
        bge t5, heap_end, not_an_object
        lw t4, root, t5, 0
        beq t6, t3, 1f, LIKELY
        bne t3, -1, not_an_object
1:      and t7, t4, OWNER_BITS
        bne t4, t0, 1f, LIKELY
        li t7, OWNER_HEAP
1:      bne t7, t1, not_an_object
        BLOCK_SIZE(t4, t6, HEADER_BYTES)
        li t1, 0
        jump back1
already_dead:
        li t1, OSE_TRAP_DEAD_PTR
        jump back1
not_an_object:
        li t1, OSE_TRAP_MFREE_ERROR
        jump back1

// Raises the trap in t1.
not_freed:
        move t0, t1
        jump trap_at_site

allocation_failed:
        move t0, t4
        jump trap_at_site
