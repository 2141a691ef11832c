// The local objects of handlers, which have a room and a few descriptors of their own. Each follows
// a header: the name of its pointer, and newest_local as it was. When half of the descriptors
// have retired, the first file is recalled to sweep. Should they outrun that, handlers wait for it.
#include "interrupts.h"

        uses handler_sweep

#define NAME 0
#define BEFORE 4
#define HEADER 8
#define FEWEST_USABLE 8

handler start_handler_locals
        li last_generation, PUT(OSE_PTR_GENERATION, LAST_GENERATION)
        li local_count, 0
        li newest_local, 0
        li retired, 0
        li retired_count, 0
        li usable_count, HANDLERS_DESCRIPTORS
        li free_descriptor, 0
        lw next_local, root, AT_HANDLERS_LOCALS
        lw t0, root, AT_FIRST_DESCRIPTOR
        NUMBER_OF(t0, t0)
        add t1, t0, -HANDLERS_DESCRIPTORS
1:      NAME_OF(t2, t1)
        set_descriptor t2, free_descriptor
        move free_descriptor, t1
        add t1, t1, 1
        bne t1, t0, 1b
        jump handler_locals_started

vector gate_local_in_handler
        li t2, BLOCK_ALIGNMENT
        jump make_handler_local
vector gate_aligned_local_in_handler
        move t2, R31
        add t0, t2, -1
        and t1, t2, t0
        srl t0, t0, OSE_DATA_BITS
        or t0, t0, t1
        bne t0, 0, no_room_in_handler
        bge t2, BLOCK_ALIGNMENT, make_handler_local
        li t2, BLOCK_ALIGNMENT
make_handler_local:
        move t3, R30
        lw t7, root, AT_HANDLERS_LOCALS
        add t5, next_local, t2
        sub t2, zero, t2
        srl t0, t3, OSE_DATA_BITS
        add t5, t5, HEADER - 1
        and t5, t5, t2                  // the object
        BLOCK_SIZE(t4, t3, 0)
        add t4, t4, t5                  // its end
        add t7, t7, HANDLERS_LOCAL_BYTES
        bne t0, 0, no_room_in_handler, UNLIKELY
        blt t7, t4, no_room_in_handler, UNLIKELY
        li t0, OSE_TRAP_ALLOC_PTRCTRL_ERR
        beq free_descriptor, 0, trap_at_site, UNLIKELY

        NAME_OF(t1, free_descriptor)
        advance t6, root, t5
        advance t7, root, t4
        get_bounds free_descriptor, t1
        sw t1, t6, NAME - HEADER
        sw newest_local, t6, BEFORE - HEADER
        sll t0, next_local, 16
        or newest_local, t0, t5
        move next_local, t4
        add local_count, local_count, 1
        beq t6, t7, 2f, UNLIKELY
1:      advance t7, t7, -8
        sw zero, t7, 0
        sw zero, t7, 4
        bne t7, t6, 1b
2:      li t0, DATA_BASE
        add t5, t5, t0
        sll t6, t5, NAME_BITS
        or t0, t1, t5
        li t8, BOUNDS(0, 0)
        sub t8, t8, t5
        sub t8, t8, t3
        sub t8, t8, t6
        or t1, t1, OSE_TYPE_RAW
        set_tag t0, t0, pointer_tag
        set_descriptor t1, t8
        move R30, t0
        leave site
no_room_in_handler:
        RAISE(STACK_ALLOC_ERROR)

vector gate_mark_in_handler
        move R30, local_count
        leave site

vector gate_release_in_handler
        move t1, R30
        bge t1, 0, 1f
        add t1, t1, local_count
1:      call back0, release_down_to
        leave site

handler release_handler_locals
        beq local_count, 0, handler_locals_released, LIKELY
        li t1, 0
        call back0, release_down_to
        jump handler_locals_released

// newest_local has the object in its lower half, and above that what next_local was.
routine release_down_to, back0 takes t1 spoils t0, t2, w0
        bge t1, local_count, 1f, UNLIKELY
        bne local_count, 0, 2f, LIKELY
1:      jump back0
2:      sll t2, newest_local, 16
        srl next_local, newest_local, 16
        srl t2, t2, 16
        add local_count, local_count, -1
        advance t2, root, t2
        lw t0, t2, NAME - HEADER
        lw newest_local, t2, BEFORE - HEADER
        sub t0, t0, last_generation     // which adds one
        bgeu t0, last_generation, retire, UNLIKELY
        set_descriptor t0, free_descriptor
        NUMBER_OF(free_descriptor, t0)
        jump release_down_to
retire:
        set_descriptor t0, retired
        sub t0, t0, last_generation
        NUMBER_OF(retired, t0)
        add retired_count, retired_count, 1
        add usable_count, usable_count, -1
        bge usable_count, FEWEST_USABLE + 1, 1f
        sw pointer_tag, root, AT_HANDLERS_WORN
        CLEAR_CONTROL(INTERRUPTS)
1:      li t0, HANDLERS_DESCRIPTORS / 2
        bne retired_count, t0, release_down_to
        sw pointer_tag, root, AT_WANTS_SWEEP
        SET_CONTROL(RECALL)
        jump release_down_to

handler recalled_to_sweep
        lw t0, root, AT_WANTS_SWEEP
        beq t0, 0, no_sweep_wanted, LIKELY
        call back2, sweep
        jump no_sweep_wanted

handler doom_handler_descriptors
        SWITCH_FILES
        move doomed, retired
        li retired, 0
        li retired_count, 0
        sw zero, root, AT_WANTS_SWEEP
        SWITCH_FILES
        jump sweep_begun

handler revive_handler_descriptors
        SWITCH_FILES
        NAME_OF(t0, doomed)
        beq doomed, 0, 1f
        get_bounds doomed, t0
        set_descriptor t0, free_descriptor
        NUMBER_OF(free_descriptor, t0)
        add usable_count, usable_count, 1
        point back0, revive_handler_descriptors
        switch back0
1:      blt usable_count, FEWEST_USABLE + 1, 1f
        sw zero, root, AT_HANDLERS_WORN
        ALLOW_INTERRUPTS(t0)
1:      SWITCH_FILES
        jump sweep_ended
