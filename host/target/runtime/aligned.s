// An object of the size R30 at a multiple of R31.
#include "heap.h"

        uses objects
        uses locals
        uses aligned_blocks

// Gives the size in t3 and the alignment in t2, if they are valid.
#define TAKE_ARGUMENTS(otherwise) \
  move t3, R30; move t2, R31; srl t1, t3, OSE_DATA_BITS; add t0, t2, -1; \
  bne t1, 0, otherwise, UNLIKELY; and t1, t2, t0; bne t1, 0, otherwise, UNLIKELY; \
  li t1, LARGEST_ALIGNMENT; bgeu t0, t1, otherwise, UNLIKELY

entry gate_aligned_object
        TAKE_ARGUMENTS(no_object)
        blt t2, BLOCK_ALIGNMENT + 1, gate_object, UNLIKELY
        hook call back0, admit_object
        li t1, OWNER_HEAP
        li t2, OSE_TYPE_RAW
        NEED_NAME(no_object)
        move t2, R31
        BLOCK_SIZE(t4, t3, HEADER_BYTES)
        call back2, take_aligned_block
        beq t5, 0, no_object, UNLIKELY
        li t2, OSE_TYPE_RAW
        call back3, fill_block
        jump give_object

entry gate_aligned_local
        TAKE_ARGUMENTS(no_room_for_local)
        blt t2, BLOCK_ALIGNMENT + 1, gate_local, UNLIKELY
        hook call back0, admit_local
        call back3, find_local_name
        move t2, R31
        BLOCK_SIZE(t4, t3, LOCAL_OVERHEAD)
        call back2, take_aligned_block
        jump took_local_block
