// MALLOC, MFREE, TALLOC and TFREE. The gates take a bytecode type in arg0, a count in arg1 and, to
// free, a pointer in arg2.
#include "heap.h"

        uses shelves

// These give the pointer in arg0. The translator's code pushes a stack array's pointer.
entry gate_malloc
        call back0, array_arguments
        li t1, OWNER_HEAP
        beq t2, CODE_OF_NO_TYPE, no_such_type
        hook call back0, admit_object
        call back3, allocate
        beq t0, 0, allocation_failed, UNLIKELY
        hook call back0, own_object
        move arg0, t0
        leave site
no_such_type:
        RAISE(MALLOC_ERROR)

entry gate_talloc
        call back0, array_arguments
        li t1, OWNER_STACK
        beq t2, CODE_OF_NO_TYPE, 1f
        hook call back0, admit_object
        call back3, allocate
        beq t0, 0, 1f
        hook call back0, own_object
        move arg0, t0
        leave site
1:      RAISE(STACK_ALLOC_ERROR)

entry gate_mfree
        move t0, arg2
        call back0, array_arguments
        li t1, OWNER_HEAP
        call back2, free
        bne t1, 0, not_freed, UNLIKELY
        leave site

entry gate_tfree
        move t0, arg2
        lw t1, stack, 0
        bne t1, STACK_ARRAY, not_on_top
        lw t1, stack, 4
        bne t0, t1, not_on_top
        call back0, array_arguments
        li t1, OWNER_STACK
        call back2, free
        bne t1, 0, not_on_top
        advance stack, stack, 8
        leave site
not_on_top:
        RAISE(STACK_FREE_ERROR)

// Gives the type code in t2 and the size in t3, which is too large for a bad count.
routine array_arguments, back0 gives t2, t3 spoils t1, t4
        move t1, arg0
        move t3, arg1
        li t2, CODE_OF_NO_TYPE
        bgeu t1, AT_FILE_BYTES - AT_TYPE_CODES, 1f
        advance t1, root, t1
        lbu t2, t1, AT_TYPE_CODES
1:      srl t4, t3, OSE_ADDRESS_BITS
        SCALE_OF(t1, t2)
        sll t3, t3, t1
        beq t4, 0, 1f, LIKELY
        li t3, 2 * DATA_BYTES
1:      jump back0
