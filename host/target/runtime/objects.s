// C's malloc and free. Each gate takes and gives R30.
#include "objects.h"

        uses shelves

// Most objects take a block of 16 or 24 bytes, and those need no loop. Zeros go in from both ends,
// which may overlap.
#define USUAL_BLOCK 16
#define LEAST_USUAL_SIZE (USUAL_BLOCK - BLOCK_ALIGNMENT - HEADER_BYTES + 1)

other_object:
        TAKE_SMALL_BLOCK(HEADER_BYTES, AT_FREE_LISTS, any_object)
        NAME_OF(t1, free_descriptor)
        sll t6, t7, NAME_BITS
        sw zero, t7, 4
        beq t4, BLOCK_ALIGNMENT, describe_object, UNLIKELY
        move t8, t7
1:      sw zero, t8, 8
        sw zero, t8, 12
        sw zero, t9, -4
        sw zero, t9, -8
        sw zero, t8, 16
        sw zero, t8, 20
        sw zero, t9, -12
        sw zero, t9, -16
        advance t8, t8, 16
        advance t9, t9, -16
        add t4, t4, -32
        bge t4, 16, 1b, UNLIKELY
        jump describe_object

entry gate_object
        move t3, R30
        hook call back0, admit_object
        blt spare_descriptors, HEAP_SHARES_BELOW, any_object
        add t4, t3, -LEAST_USUAL_SIZE
        bgeu t4, 2 * BLOCK_ALIGNMENT, other_object, UNLIKELY
        and t4, t4, BLOCK_ALIGNMENT
        POP_BLOCK(AT_FREE_LISTS + USUAL_BLOCK, any_object)
        NAME_OF(t1, free_descriptor)
        sll t6, t7, NAME_BITS
        sw zero, t7, 4
        sw zero, t7, 8
        sw zero, t7, 12
        sw zero, t9, USUAL_BLOCK - 4
        sw zero, t9, USUAL_BLOCK - 8
describe_object:
        DESCRIBE_SMALL_BLOCK(OSE_TYPE_RAW)
        set_tag t2, t0, pointer_tag
        sw t0, t7, 0
        set_descriptor t1, t5
        add spare_descriptors, spare_descriptors, -1
        move R30, t2
        hook call back0, own_object
        leave site

any_object:
        srl t4, t3, OSE_DATA_BITS
        li t1, OWNER_HEAP
        li t2, OSE_TYPE_RAW
        bne t4, 0, no_object, UNLIKELY
        call back3, allocate
        beq t0, 0, no_object, UNLIKELY

give_object:
        hook call back0, own_object
        move R30, t0
        MARK_SMALL_BLOCK
no_object:
        move R30, zero
        leave site

entry gate_free_object
        move t0, R30
        FIND_MARKED_BLOCK(free_any_object)
        RELEASE_MARKED_BLOCK
        leave site

free_any_object:
        li t1, OWNER_HEAP
        li t2, OSE_TYPE_RAW
        li t3, -1
        call back2, free
        bne t1, 0, not_freed, UNLIKELY
        leave site

// Only the start of a live object has a size, and `free` knows what is wrong with anything else.
entry gate_size
        hook size_constant
size_memory:
        move t0, R30
        get_tag t4, t0
        LOOK_UP(t0)
        bne t4, pointer_tag, free_any_object, UNLIKELY
        xor t5, w1, t0
        srl t5, t5, FIELD_LOW(OSE_PTR_GENERATION)
        bne t5, 0, free_any_object, UNLIKELY
        sll t7, t0, NAME_BITS
        add t7, t7, w2
        srl t7, t7, FIELD_LOW(OSE_DESCRIPTOR_MINUS_BASE)
        and t4, t0, 3
        or t7, t7, t4
        bne t7, 0, free_any_object, UNLIKELY
        add t6, w2, t0
        sub t6, zero, t6
        ADDRESS_OF(t6, t6)
        move R30, t6
        leave site
