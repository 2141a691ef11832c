// No descriptor can have a part of the flash for its bounds, so that part is lent as a copy.
#include "constants.h"
#include "heap.h"

        uses constant_calls
        uses loans
        uses locals

handler lend_constant
        move t6, R30
        call back3, open_pointer
        lw t0, root, AT_ARGUMENT_PLACE
        lw t1, root, AT_ARGUMENT_ROOM
        move t3, R31
        beq t0, 0, lend_memory, LIKELY
        bltu t1, t3, outside_array, UNLIKELY
        and t0, t0, 3                   // a loan begins with a whole word
        add t3, t3, t0
        srl t0, t3, OSE_DATA_BITS
        bne t0, 0, no_room_for_local, UNLIKELY
        call back0, admit_local
        li t1, OWNER_STACK
        li t2, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, 1)
        NEED_NAME(allocation_failed)
        BLOCK_SIZE(t4, t3, LOCAL_OVERHEAD)
        call back1, take_block
        beq t5, 0, no_room_for_local, UNLIKELY
        advance t10, root, t5
        call back3, fill_block
        call back1, link_local

        lw t6, root, AT_ARGUMENT_PLACE
        and t7, t6, 3
        advance t0, t0, t7
        sub t6, t6, t7
        move R30, t0
        add t7, t6, t3
1:      bgeu t6, t7, 2f, UNLIKELY
        call back2, load_constant
        advance t10, t10, 4
        add t6, t6, 4
        sw t0, t10, HEADER_BYTES - 4
        jump 1b
2:      leave site
