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
        DESCRIBE_SMALL_BLOCK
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

// Takes what `allocate` gives. A small block is marked, so that it is freed quickly, unless its
// descriptor is shared.
give_object:
        hook call back0, own_object
        move R30, t0
        and t4, t4, ~LARGEST_SMALL_BLOCK
        bne t4, 0, 1f, UNLIKELY
        IF_UNSHARED(t0, t5, 2f)
        leave site
2:      ADDRESS_OF(t5, t0)
        or t1, t0, zero
        sub t5, t5, first_object
        advance t7, root, t5
        sw t1, t7, 0
1:      leave site
no_object:
        move R30, zero
        leave site

// The bounds lead to the block's header, and only the pointer that made the block equals that. The
// bounds of a descriptor that is free, or is not the heap's, lead out of the heap; a device's might
// not, but it has the last generation.
entry gate_free_object
        move t0, R30
        get_bounds t6, t0
        get_tag t4, t0
        bgeu t0, last_generation, free_any_object, UNLIKELY
        sub t6, bounds_key, t6
        sra t5, t6, NAME_BITS
        bne t4, pointer_tag, free_any_object, UNLIKELY
        and t5, t5, ~3
        blt t5, heap_start, free_any_object, UNLIKELY
        advance t7, root, t5
        lw t8, t7, 0
        sub t4, t6, t0
        bne t8, t0, free_any_object, UNLIKELY

        hook call back0, check_owner
        RELEASE_DESCRIPTOR(t0)
        and t4, t4, LARGEST_SMALL_BLOCK
        hook call back0, object_released
        advance t6, root, t4
        lw t8, t6, AT_FREE_LISTS
        sw t4, t7, 0
        sw t8, t7, NEXT_FREE
        sw t5, t6, AT_FREE_LISTS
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
