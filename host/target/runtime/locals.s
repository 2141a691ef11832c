// C's local objects. Each gate takes and gives R30. A context's locals form a stack: the last word
// of each block, outside its bounds, is the AT_LAST_LOCAL before.
#include "objects.h"

        uses allocate

entry gate_local
        move t3, R30
        hook call back0, admit_local
        TAKE_SMALL_BLOCK(LOCAL_OVERHEAD, AT_LOCAL_LISTS, any_local)
make_local:
        hook call back0, charge_block
        lw t8, root, AT_LAST_LOCAL
        NAME_OF(t1, free_descriptor)
        sll t6, t7, NAME_BITS
        add live_locals, live_locals, 1
        or t0, t5, t1
        sw t0, root, AT_LAST_LOCAL
        or t0, t4, OWNER_STACK
        move t10, t7
        blt t4, 24, zero_last, UNLIKELY
1:      sw zero, t7, 4
        sw zero, t7, 8
        sw zero, t7, 12
        sw zero, t7, 16
        add t4, t4, -16
        advance t7, t7, 16
        bge t4, 24, 1b
zero_last:                              // these two may fall on the kernel's words, which follow
        sw zero, t9, -8
        sw zero, t7, 4
        sw t8, t9, -4
        sw t0, t10, 0
        DESCRIBE_SMALL_BLOCK
        set_tag t0, t0, pointer_tag
        set_descriptor t1, t5
        add spare_descriptors, spare_descriptors, -1
        move R30, t0
        leave site

any_local:
        bne free_descriptor, 0, new_local, LIKELY
        call back2, find_descriptors
        bne free_descriptor, 0, gate_local
        RAISE(ALLOC_PTRCTRL_ERR)
new_local:
        srl t1, t3, OSE_DATA_BITS
        BLOCK_SIZE(t4, t3, LOCAL_OVERHEAD)
        bne t1, 0, no_room_for_local, UNLIKELY
        li t1, OWNER_STACK
        call back1, take_block
took_local_block:
        advance t7, root, t5
        advance t9, t7, t4
        bne t5, 0, make_local, LIKELY
no_room_for_local:
        RAISE(STACK_ALLOC_ERROR)

entry gate_mark
        move R30, live_locals
        leave site

// Frees locals until so many are left or, if R30 is negative, frees so many.
entry gate_release
        move t12, R30
        bge t12, 0, more_locals, UNLIKELY
        add t12, t12, live_locals
        bge t12, 0, release_local, LIKELY
        li t12, 0
more_locals:
        bge t12, live_locals, released, UNLIKELY
release_local:
        RELEASE_LOCAL
        blt t12, live_locals, release_local, UNLIKELY
released:
        leave site

entry gate_depth
vector gate_depth_in_handler
        ADDRESS_OF(t0, stack)
        move R30, t0
        leave site
