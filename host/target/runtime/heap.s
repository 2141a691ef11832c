// Blocks of memory, in bytes from DATA_BASE. Small free blocks have a list for each size, and the
// rest share one. Neighbours are merged only when the heap or the stack runs out of room.
#include "heap.h"

handler start_heap
        lw heap_start, root, AT_HEAP
        lw t0, root, AT_FIRST_DESCRIPTOR
        move heap_end, heap_start
        li free_descriptor, 0
        li spare_descriptors, DESCRIPTOR_COUNT - KEPT_DESCRIPTORS
        NUMBER_OF(t0, t0)
        sub spare_descriptors, spare_descriptors, t0
        li last_generation, PUT(OSE_PTR_GENERATION, LAST_GENERATION)
        li small_limit, SMALL_LIMIT
        li first_object, DATA_BASE + HEADER_BYTES
        li bounds_key, HEADER_BYTES + BLOCK_ALIGNMENT - 1 - (DATA_BASE << NAME_BITS)
        li t0, POINTER(STACK_DESCRIPTOR, DATA_BASE)
        set_tag stack_base, t0, pointer_tag
        li stack_top, DATA_BYTES
        li stack_floor, 0
        li live_locals, 0
        jump heap_started

// Gives a block of the size t4 for the owner t1, or 0.
routine take_block, back1 takes t1, t4 gives t5 spoils t6..t13
        and t6, t4, ~LARGEST_SMALL_BLOCK
        advance t7, root, t4
        bne t6, 0, search
        lw t5, t7, AT_FREE_LISTS
        beq t5, 0, search
        advance t6, root, t5
        lw t6, t6, NEXT_FREE
        sw t6, t7, AT_FREE_LISTS
        jump back1
search:
        li t9, 0                        // merged yet?
search_again:
        call back0, find_ceiling
        sub t8, t8, t4
        advance t6, root, AT_MIXED_LIST - NEXT_FREE
next_candidate:
        move t7, t6
        lw t5, t7, NEXT_FREE
        beq t5, 0, grow, LIKELY
        advance t6, root, t5
        lw t10, t6, 0
        lw t12, t6, NEXT_FREE
        blt t10, t4, next_candidate
        beq t1, OWNER_STACK, split
        blt t8, t5, next_candidate
split:
        sub t10, t10, t4
        beq t10, 0, 1f
        advance t6, t6, t4
        sw t10, t6, 0
        sw t12, t6, NEXT_FREE
        add t12, t5, t4
1:      sw t12, t7, NEXT_FREE
        jump back1
grow:
        move t5, heap_end
        blt t8, t5, no_room_to_grow
        add heap_end, heap_end, t4
        move back0, back1
        jump fence_stack
no_room_to_grow:
        li t5, 0
        beq t9, 0, 1f
        jump back1
1:      li t9, 1
        call back0, merge
        jump search_again

// Gives where a new block for the owner t1 must end.
routine find_ceiling, back0 takes t1 gives t8 spoils t6, t7
        lw t7, root, AT_HEAP_RESERVE
        bne t1, OWNER_STACK, 1f, LIKELY
        lw t7, root, AT_RESERVE
1:      FIRST_STACK(t8)
        sub t8, t8, t7
        jump back0

// Frees the block t5 of the size t4, unless that is 0.
routine release_rest, back0 takes t4, t5 spoils t4, t6, t7
        bne t4, 0, release_block, LIKELY
        jump back0

routine release_block, back0 takes t4, t5 spoils t4, t6, t7
        advance t7, root, t5
        and t6, t4, ~LARGEST_SMALL_BLOCK
        sw t4, t7, 0
        beq t6, 0, 1f, LIKELY
        li t4, AT_MIXED_LIST - AT_FREE_LISTS
1:      advance t6, root, t4
        lw t4, t6, AT_FREE_LISTS
        sw t5, t6, AT_FREE_LISTS
        sw t4, t7, NEXT_FREE
        jump back0

// Puts each run of free blocks on the mixed list as one, and gives the last back to the stack.
routine merge, back0 spoils t6, t7, t10..t13
        advance t6, root, LARGEST_SMALL_BLOCK + AT_LOCAL_LISTS - AT_FREE_LISTS
1:      sw zero, t6, AT_FREE_LISTS
        advance t6, t6, -4
        bgeu t6, root, 1b
        move t10, heap_start
start_run:
        move t11, t10
extend_run:
        beq t10, heap_end, last_run
        lw t12, root, t10, 0
        and t13, t12, OWNER_BITS
        NUMBER_OF(t7, t12)
        bne t13, OWNER_NONE, end_run
        bne t7, 0, size_by_bounds
        add t10, t10, t12
        jump extend_run
size_by_bounds:
        get_bounds t7, t12
        add t7, t7, t12
        sub t12, zero, t7
        add t12, t12, HEADER_BYTES + BLOCK_ALIGNMENT - 1
        and t12, t12, LARGEST_SMALL_BLOCK
end_run:
        sub t7, t10, t11
        sub t12, t12, t13
        add t10, t10, t12
        beq t7, 0, start_run
        advance t6, root, t11
        lw t12, root, AT_MIXED_LIST
        sw t7, t6, 0
        sw t12, t6, NEXT_FREE
        sw t11, root, AT_MIXED_LIST
        jump start_run
last_run:
        move heap_end, t11

// Gives the stack's descriptor the running context's bounds.
routine fence_stack, back0 spoils t6, t7
        hook fence_window
        sll t7, heap_end, NAME_BITS
        li t6, BOUNDS(DATA_BASE, DATA_END)
        sub t6, t6, t7
        li t7, POINTER(STACK_DESCRIPTOR, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1))
        set_descriptor t7, t6
        jump back0

// A fault changes nothing, so if the heap can give way, the word at t1 is simply tried again.
handler stack_overflow
        move t2, heap_end
        call back0, merge
        beq t2, heap_end, report_fault
        jump run_again
