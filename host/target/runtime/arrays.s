// MALLOC, MFREE, TALLOC and TFREE. The gates take a bytecode type in arg0, a count in arg1 and, to
// free, a pointer in arg2.
#include "objects.h"

        uses shelves

// What array_arguments does, for a few elements of a type that takes a word. Its code is in t2.
#define FEW_WORDS(otherwise) \
  move t1, arg0; move t3, arg1; bgeu t1, AT_FILE_BYTES - AT_TYPE_CODES, otherwise, UNLIKELY; \
  advance t1, root, t1; lbu t2, t1, AT_TYPE_CODES; bgeu t3, 31, otherwise, UNLIKELY; \
  sll t3, t3, 2; bltu t2, TYPE_CODE(2, 0, 0), otherwise, UNLIKELY

// These give the pointer in arg0. The translator's code pushes a stack array's pointer.
entry gate_malloc
        FEW_WORDS(any_array)
        beq t2, CODE_OF_NO_TYPE, no_such_type, UNLIKELY
        hook call back0, admit_object
        blt spare_descriptors, HEAP_SHARES_BELOW, any_array, UNLIKELY
        TAKE_SMALL_BLOCK(HEADER_BYTES, AT_FREE_LISTS, any_array)
        li t10, DEAD_POINTER
        set_tag t10, t10, pointer_tag
        NAME_OF(t1, free_descriptor)
        sll t6, t7, NAME_BITS
        sw t10, t7, 4
1:      sw t10, t9, -4                  // these may fall on the header, which follows
        sw t10, t9, -8
        blt t4, 24, 2f, UNLIKELY
        sw t10, t9, -12
        sw t10, t9, -16
        bne t4, 24, 3f, UNLIKELY
2:      DESCRIBE_SMALL_BLOCK(t2)
        set_tag t2, t0, pointer_tag
        sw t0, t7, 0
        set_descriptor t1, t5
        add spare_descriptors, spare_descriptors, -1
        move arg0, t2
        hook call back0, own_object
        leave site
3:      advance t9, t9, -16
        add t4, t4, -16
        jump 1b
any_array:
        call back0, array_arguments
        li t1, OWNER_HEAP
        beq t2, CODE_OF_NO_TYPE, no_such_type
        hook call back0, admit_object
        call back3, allocate
        beq t0, 0, allocation_failed, UNLIKELY
        hook call back0, own_object
        move arg0, t0
        MARK_SMALL_BLOCK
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
        FEW_WORDS(free_any_array)
        get_attributes t9, t0
        FIND_MARKED_BLOCK(free_any_array)
        sub t3, t4, t3
        add t3, t3, 1 - HEADER_BYTES - BLOCK_ALIGNMENT
        sll t3, t3, NAME_BITS
        and t9, t9, ATTRIBUTE_BITS
        bne t9, t2, free_any_array, UNLIKELY
        bne t3, 0, free_any_array, UNLIKELY
        RELEASE_MARKED_BLOCK
        leave site
free_any_array:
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
