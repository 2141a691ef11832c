// Gives the object at R30 the size R31 where it lies, or gives 0 and changes nothing. It takes in
// the free blocks that follow. The object gets a new name, so old pointers die as if it had moved.
#include "heap.h"

        uses objects

#define old_size t10
#define new_size t3
#define wanted t11 // the size of the block
#define block t12
#define room t13 // what it has so far

entry gate_resize
        li t1, OWNER_HEAP
        li t2, OSE_TYPE_RAW
        NEED_NAME(borrow_name)
have_name:
        move t0, R30
        li t3, -1
        call back1, find_block
        bne t1, 0, not_freed, UNLIKELY
        hook call back0, check_owner
        move new_size, R31
        srl t1, new_size, OSE_DATA_BITS
        move old_size, t6
        move block, t5
        move room, t4
        bne t1, 0, no_object, UNLIKELY
        BLOCK_SIZE(wanted, new_size, HEADER_BYTES)
        bge room, wanted, fit_block
        hook call back0, admit_growth
        li t1, OWNER_HEAP
        call back0, find_ceiling
        add t9, block, wanted
        blt t8, t9, no_object, UNLIKELY
take_next_block:
        add t5, block, room
        beq t5, heap_end, move_heap_end
        lw t4, root, t5, 0
        NUMBER_OF(t6, t4)
        and t7, t4, OWNER_BITS
        or t6, t6, t7
        bne t6, 0, blocked
        call back1, unlist_block
        add room, room, t4
        blt room, wanted, take_next_block, UNLIKELY
        jump fit_block
blocked:
        BLOCK_SIZE(wanted, old_size, HEADER_BYTES)
        add t5, block, wanted
        sub t4, room, wanted
        call back0, release_rest
        jump no_object
move_heap_end:
        move heap_end, t9
        move room, wanted
        call back0, fence_stack

fit_block:
        move t5, block
        call back3, describe_block
        move t1, t0
        move t0, R30
        RELEASE_NAME
        BLOCK_SIZE(t4, old_size, HEADER_BYTES)
        hook call back0, object_released
        add t5, block, wanted
        sub t4, room, wanted
        call back0, release_rest
        advance t6, root, block
        or t4, wanted, OWNER_HEAP
        sw t4, t6, 0
        advance t7, t6, wanted
        advance t6, t6, HEADER_BYTES
        advance t6, t6, old_size
        bge old_size, new_size, resized
zero_odd_bytes:
        and t8, t6, 3
        beq t8, 0, more_words
        sb zero, t6, 0
        advance t6, t6, 1
        jump zero_odd_bytes
zero_new_word:
        sw zero, t6, 0
        advance t6, t6, 4
more_words:
        bne t6, t7, zero_new_word
resized:
        move t4, wanted
        move t0, t1
        jump give_object

// A block must be able to shrink, and its old name makes up for this one.
borrow_name:
        li t1, OWNER_STACK
        NEED_NAME(no_object)
        li t1, OWNER_HEAP
        jump have_name

// Takes the free block t5, of the size t4, off whichever list it is on.
#define TRY_LIST point back0, 9f; jump try_list; 9:
routine unlist_block, back1 takes t4, t5 spoils t6, t7
        and t6, t4, ~LARGEST_SMALL_BLOCK
        bne t6, 0, 1f
        add t7, t4, AT_FREE_LISTS - NEXT_FREE
        TRY_LIST
        add t7, t4, AT_LOCAL_LISTS - NEXT_FREE
        TRY_LIST
1:      li t7, AT_MIXED_LIST - NEXT_FREE
        move back0, back1
try_list:
        advance t6, root, t7
        lw t7, t6, NEXT_FREE
        beq t7, t5, 1f
        bne t7, 0, try_list
        jump back0
1:      advance t7, root, t5
        lw t7, t7, NEXT_FREE
        sw t7, t6, NEXT_FREE
        jump back1
