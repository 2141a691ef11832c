// Blocks of memory, in bytes from DATA_BASE. Small free blocks have a list for each size, and the
// rest share one. Neighbours are merged when the heap or the stack runs out of room. From then on
// they are also merged whenever enough has been freed to pay for that, which keeps the holes large.
#include "heap.h"

#define MERGE_AFTER 512        // bytes of large blocks that have been freed,
#define MERGE_AFTER_A_BLOCK 16 // and more for each block that a merge has to pass

// Puts a free block on the list for its size. Spoils the size.
#define LIST_BLOCK(block, size, a, b) \
  advance b, root, block; and a, size, ~LARGEST_SMALL_BLOCK; sw size, b, 0; beq a, 0, 9f, LIKELY; \
  li size, AT_MIXED_LIST - AT_FREE_LISTS; 9: advance a, root, size; lw size, a, AT_FREE_LISTS; \
  sw block, a, AT_FREE_LISTS; sw size, b, NEXT_FREE

handler start_heap
        lw heap_start, root, AT_HEAP
        lw t0, root, AT_FIRST_DESCRIPTOR
        move heap_end, heap_start
        li free_descriptor, 0
        li spare_descriptors, FIRST_SHARED_DESCRIPTOR - SPARE_BIAS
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
routine take_block, back1 takes t1, t4 gives t5 spoils t6..t13, w0
        POP_EXACT_BLOCK
        jump back1
search:
        lw t6, root, AT_MERGE_AFTER
        li t9, 0                        // merged yet?
        beq t6, 0, search_mixed, LIKELY
        lw t7, root, AT_FREED
        blt t7, t6, search_small
merge_and_search:
        li t9, 1
        call back0, merge
search_small:
        add t10, t4, -BLOCK_ALIGNMENT
1:      add t10, t10, BLOCK_ALIGNMENT
        and t6, t10, ~LARGEST_SMALL_BLOCK
        advance t13, root, t10
        bne t6, 0, search_mixed, UNLIKELY
        lw t5, t13, AT_FREE_LISTS
        beq t5, 0, 1b
        advance t13, t13, AT_FREE_LISTS - NEXT_FREE
        jump split

// t13 comes before the smallest block so far that will do, whose size is t10.
search_mixed:
        call back0, find_ceiling
        sub t8, t8, t4
        advance t6, root, AT_MIXED_LIST - NEXT_FREE
        li t13, 0
        li t10, -1
next_candidate:
        move t7, t6
        lw t5, t7, NEXT_FREE
        beq t5, 0, searched, UNLIKELY
        advance t6, root, t5
        lw t12, t6, 0
        blt t12, t4, next_candidate
        bgeu t12, t10, next_candidate
        beq t1, OWNER_STACK, 1f
        blt t8, t5, next_candidate
1:      move t13, t7
        move t10, t12
        bne t12, t4, next_candidate
searched:
        beq t13, 0, grow, LIKELY
split:
        lw t5, t13, NEXT_FREE
        sub t10, t10, t4
        advance t6, root, t5
        lw t12, t6, NEXT_FREE
        sw t12, t13, NEXT_FREE
        beq t10, 0, 1f
        add t11, t5, t4
        LIST_BLOCK(t11, t10, t6, t7)
1:      jump back1
grow:
        move t5, heap_end
        blt t8, t5, no_room_to_grow
        add heap_end, heap_end, t4
        move back0, back1
        jump fence_stack
no_room_to_grow:
        li t5, 0
        beq t9, 0, merge_and_search
        jump back1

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
        bltu t4, small_limit, 1f, LIKELY
        lw t6, root, AT_FREED
        add t6, t6, t4
        sw t6, root, AT_FREED
1:      LIST_BLOCK(t5, t4, t6, t7)
        jump back0

// Lists each run of free blocks as one, and gives the last back to the stack. In a full heap that
// seldom changes anything, which the lists show sooner than a walk through all blocks. w0 is 0 if
// there is a free block that no list has, or this is the first merge.
routine merge, back0 spoils t6, t7, t10..t13, w0
        lw w0, root, AT_MERGE_AFTER
        hook give_up_empty_shelves
shelves_given_up:
        advance t10, root, LARGEST_SMALL_BLOCK
        beq w0, 0, merge_all, UNLIKELY
check_list:
        lw t6, t10, AT_LOCAL_LISTS
        lw t11, t10, AT_FREE_LISTS
        advance t10, t10, -BLOCK_ALIGNMENT
        bne t6, 0, merge_all, UNLIKELY
        beq t11, 0, list_checked, LIKELY
1:      advance t7, root, t11
        lw t12, t7, 0
        add t12, t12, t11
        lw t11, t7, NEXT_FREE
        beq t12, heap_end, merge_all, UNLIKELY
        lw t12, root, t12, 0
        NUMBER_OF(t7, t12)
        and t12, t12, OWNER_BITS
        or t12, t12, t7
        beq t12, 0, merge_all, UNLIKELY
        bne t11, 0, 1b
list_checked:
        bgeu t10, root, check_list
        sw zero, root, AT_FREED
        jump fence_stack
merge_all:
        advance t6, root, LARGEST_SMALL_BLOCK + AT_LOCAL_LISTS - AT_FREE_LISTS
1:      sw zero, t6, AT_FREE_LISTS
        advance t6, t6, -4
        bgeu t6, root, 1b
        move t10, heap_start
        li w0, MERGE_AFTER
start_run:
        add w0, w0, MERGE_AFTER_A_BLOCK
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
        LIST_BLOCK(t11, t7, t6, t12)
        jump start_run
last_run:
        sw w0, root, AT_MERGE_AFTER
        sw zero, root, AT_FREED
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
