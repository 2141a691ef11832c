// The table of descriptors. Freeing one raises its generation, which kills every pointer to it. One
// that reaches the last generation is retired. When none is left, a sweep replaces every stale
// pointer in memory and in registers with one that can never match, and the retired ones start
// again. A free descriptor's bounds hold the next of the list.
#include "heap.h"

// For NEED_NAME. Gives 0 if there is none, and -1 if it is to be asked again.
routine find_name, back2 takes t1, t2 gives t0, t1, t4 spoils t5..t13, w0..w2
        li t4, OSE_TRAP_ALLOC_PTRCTRL_ERR
        move t0, free_descriptor
        blt spare_descriptors, HEAP_SHARES_BELOW, 1f
        beq t0, 0, find_descriptors
        jump back2
1:      hook find_shared_name
        li t0, 0
        jump back2

// Leaves free_descriptor 0 only if all are live. Gives -1, as does a sweep.
routine find_descriptors, back2 takes t1 gives t0, t1 spoils t5..t10, w0..w2
        lw t8, root, AT_FRESH_DESCRIPTOR
        li t6, POINTER(FIRST_SHARED_DESCRIPTOR, 0)
        li t0, -1
        beq t8, t6, sweep
        li t6, ONE_DESCRIPTOR
take_fresh:                             // up to eight at a time
        set_descriptor t8, free_descriptor
        NUMBER_OF(free_descriptor, t8)
        add t8, t8, t6
        or t7, free_descriptor, ~7
        bne t7, -1, take_fresh
        sw t8, root, AT_FRESH_DESCRIPTOR
        jump back2

// Nothing between the heap and the lowest frame is of use, and wiping that is quicker than reading
// it.
routine sweep, back2 takes t1 gives t0, t1 spoils t5..t10, w0..w2
        move t5, t1
        hook begin_sweep
sweep_begun:
        add t9, heap_end, 31
        and t9, t9, ~31
        advance t8, root, -16
        advance t9, t8, t9
        call back1, sweep_memory
        lw t7, root, AT_RESERVE
        FIRST_STACK(t9)
        sub t6, t9, t7
        srl t7, t6, OSE_DATA_BITS
        bne t7, 0, wiped
        and t6, t6, ~31
        advance t9, root, t6
        advance t9, t9, -16
        bgeu t8, t9, wiped
wipe_eight:
        FILL_EIGHT(zero, t8, 16)
        advance t8, t8, 32
        bne t8, t9, wipe_eight
wiped:
        li t9, DATA_BYTES - 16
        advance t9, root, t9
        call back1, sweep_memory

        li t1, LAST_ROW
        li t8, FIRST_CONTEXT_ROW
sweep_row:
        call back1, read_row
        call back0, kill_if_stale
        call back1, write_row
        add t1, t1, -1
        bge t1, t8, sweep_row

        hook end_sweep
sweep_ended:
        lw t8, root, AT_FIRST_DESCRIPTOR
        li t9, ONE_DESCRIPTOR
        lw t10, root, AT_FRESH_DESCRIPTOR
        jump more_descriptors
revive:
        get_attributes t6, t8
        bltu t6, last_generation, 1f
        set_descriptor t8, free_descriptor
        NUMBER_OF(free_descriptor, t8)
1:      add t8, t8, t9
more_descriptors:
        bne t8, t10, revive
        hook call back0, revive_shelves
        move t1, t5
        li t0, -1
        jump back2

// Goes from 16 bytes above t8 to 16 bytes above t9, and leaves t8 at t9.
routine sweep_memory, back1 takes t8, t9 gives t8 spoils t0, t1, t6, t7, t10, w0
        bne t8, t9, 1f, LIKELY
        jump back1
1:      advance t8, t8, 16
        lw t0, t8, 0
        lw t1, t8, 4
        lw t6, t8, 8
        lw t7, t8, 12
        get_tag t0, t0
        get_tag t1, t1
        get_tag t6, t6
        get_tag t7, t7
        or t0, t0, t1
        or t0, t0, t6
        or t0, t0, t7
        bltu t0, pointer_tag, sweep_memory
        advance t10, t8, 16
sweep_word:
        advance t10, t10, -4
        lw t0, t10, 0
        move t1, t0
        call back0, kill_if_stale
        beq t0, t1, word_swept, LIKELY
        hook replace_stale_word
        sw t0, t10, 0
word_swept:
        bne t10, t8, sweep_word
        jump sweep_memory

// t0 may be any value.
routine kill_if_stale, back0 takes t0 gives t0 spoils t6, t7
        get_tag t6, t0
        get_attributes t7, t0
        xor t7, t7, t0
        and t6, t6, PUT(OSE_TAG_POINTER, 1)
        beq t6, 0, not_stale, LIKELY
        hook sweep_code_pointer
no_code_pointer:
        srl t7, t7, FIELD_LOW(OSE_PTR_GENERATION)
        beq t7, 0, not_stale
        hook sweep_shared
sweep_unshared:
        hook sweep_constant
is_stale:
        or t0, t0, zero
        ADDRESS_OF(t0, t0)
        li t7, DEAD_POINTER
        or t0, t0, t7
        set_tag t0, t0, pointer_tag
not_stale:
        jump back0
