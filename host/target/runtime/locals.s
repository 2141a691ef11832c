// C's local objects. Each gate takes and gives R30. A context's locals form a stack: the last word
// of each block, outside its bounds, is the AT_LAST_LOCAL before.
#include "objects.h"

        uses shelves

// Zeros go in from both ends, which may overlap. Up to this size of a block, they need no loop.
#define USUAL_BLOCK 72
#define LEAST_USUAL_BLOCK 40

entry gate_local
        move t3, R30
        hook call back0, admit_local
        blt spare_descriptors, LOCALS_SHARE_BELOW, any_local, UNLIKELY
        TAKE_SMALL_BLOCK(LOCAL_OVERHEAD, AT_LOCAL_LISTS, large_local)
make_local:
        hook call back0, charge_block
        NAME_OF(t1, free_descriptor)
        add t2, t4, -LEAST_USUAL_BLOCK
        lw t8, root, AT_LAST_LOCAL
        or t0, t5, t1
        sll t6, t7, NAME_BITS
        sw t0, root, AT_LAST_LOCAL
        or t0, t4, OWNER_STACK
        blt t2, 0, zero_few, UNLIKELY
        FILL_EIGHT(zero, t7, HEADER_BYTES)
        FILL_EIGHT(zero, t9, -36)
        add t2, t4, -USUAL_BLOCK
        blt zero, t2, zero_many, UNLIKELY
local_zeroed:
        add live_locals, live_locals, 1
        sw t8, t9, -4
        sw t0, t7, 0
        DESCRIBE_SMALL_BLOCK(OSE_TYPE_RAW)
        set_tag t0, t0, pointer_tag
        set_descriptor t1, t5
        add spare_descriptors, spare_descriptors, -1
        move R30, t0
        leave site

zero_few:                               // some may fall on the kernel's words, which follow
        sw zero, t9, -8
        sw zero, t7, 4
        blt t4, 24, local_zeroed, UNLIKELY
        sw zero, t7, 8
        sw zero, t7, 12
        sw zero, t7, 16
        sw zero, t9, -12
        jump local_zeroed

zero_many:
        FILL_EIGHT(zero, t9, -68)
        advance t2, t7, 36
        advance t10, t9, -68
        bgeu t2, t10, local_zeroed, UNLIKELY
1:      FILL_EIGHT(zero, t2, 0)
        FILL_EIGHT(zero, t2, 32)
        advance t2, t2, 64
        bltu t2, t10, 1b, LIKELY
        jump local_zeroed

// The large block that was freed last is most often the last local of the same function.
large_local:
        srl t1, t3, OSE_DATA_BITS
        BLOCK_SIZE(t4, t3, LOCAL_OVERHEAD)
        lw t5, root, AT_MIXED_LIST
        bne t1, 0, no_room_for_local, UNLIKELY
        beq free_descriptor, 0, any_local, UNLIKELY
        beq t5, 0, any_local, UNLIKELY
        advance t7, root, t5
        lw t6, t7, 0
        lw t8, t7, NEXT_FREE
        bne t6, t4, any_local, UNLIKELY
        advance t9, t7, t4
        sw t8, root, AT_MIXED_LIST
        jump make_local

any_local:
        srl t1, t3, OSE_DATA_BITS
        bne t1, 0, no_room_for_local, UNLIKELY
        call back3, find_local_name
        TAKE_SMALL_BLOCK(LOCAL_OVERHEAD, AT_LOCAL_LISTS, new_local)
        jump took_local_block
new_local:
        BLOCK_SIZE(t4, t3, LOCAL_OVERHEAD)
        call back1, take_block
took_local_block:
        advance t7, root, t5
        advance t9, t7, t4
        beq t5, 0, no_room_for_local, UNLIKELY
        bge spare_descriptors, LOCALS_SHARE_BELOW, make_local, LIKELY

        move t10, t7
        li t2, OSE_TYPE_RAW
        call back3, fill_block
        call back1, link_local
        move R30, t0
        leave site

// Makes the object t0, in the block at t10 of the size t4, the newest local.
routine link_local, back1 takes t0, t4, t10 spoils t6..t8, w0..w2
        hook call back0, charge_block
        IF_UNSHARED(t0, t6, 1f)
        or t6, t4, OWNER_SHARED_LOCAL
        sw t6, t10, 0
1:      lw t8, root, AT_LAST_LOCAL
        NUMBER_OF(t6, t0)
        advance t7, t10, t4
        NAME_OF(t6, t6)
        sw t8, t7, -4
        sub t7, t10, root
        add live_locals, live_locals, 1
        or t6, t6, t7
        sw t6, root, AT_LAST_LOCAL
        jump back1

// Gives the owner for its block.
routine find_local_name, back3 gives t1 spoils t0, t2, t4..t13, w0..w2
        li t1, OWNER_STACK
        blt spare_descriptors, LOCALS_SHARE_BELOW, 2f, UNLIKELY
        bne free_descriptor, 0, 1f, LIKELY
        call back2, find_descriptors
1:      jump back3
2:      li t2, OSE_TYPE_RAW
        NEED_NAME(1f)
        jump back3
1:      beq t4, OSE_TRAP_ALLOC_PTRCTRL_ERR, allocation_failed
no_room_for_local:
        RAISE(STACK_ALLOC_ERROR)

entry gate_mark
        move R30, live_locals
        leave site

// Frees locals until so many are left or, if R30 is negative, frees so many.
entry gate_release
        move t12, R30
        bne t12, -1, release_several, UNLIKELY
        beq live_locals, 0, released, UNLIKELY
        RELEASE_LOCAL
released:
        leave site
release_several:
        bge t12, 0, 1f, UNLIKELY
        add t12, t12, live_locals
        bge t12, 0, 1f, LIKELY
        li t12, 0
1:      bge t12, live_locals, released, UNLIKELY
2:      RELEASE_LOCAL
        blt t12, live_locals, 2b, LIKELY
        leave site

entry gate_depth
vector gate_depth_in_handler
        ADDRESS_OF(t0, stack)
        move R30, t0
        leave site
