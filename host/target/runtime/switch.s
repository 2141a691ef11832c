// From one thread to another. Only the registers that the program's words name are kept: whoever
// uses others can expect nothing of them.
#include "contexts.h"

        uses scheduler

// The running thread would go on at t1, but another is chosen, or none.
preempt:
        get_high t2
        quotient t3
        remainder t4
        move t0, arg1                   // a CLAIM points it to its load
        sw t2, thread, THREAD_HIGH
        sub t2, t1, t0
        sw t3, thread, THREAD_QUOTIENT
        add t2, t2, -1
        sw t4, thread, THREAD_REMAINDER
        bltu t2, 2, may_be_in_claim, UNLIKELY
keep_registers:
        hook call back0, stop_spending
        set_tag t0, t1, pointer_tag
        lw t2, root, AT_PROGRAM
        sw t0, thread, THREAD_RESUME
        advance t5, thread, THREAD_ROWS
        li t6, PARKED_IN_PROGRAM
        bgeu t1, t2, 1f, LIKELY
        li t6, PARKED_IN_SUPPORT
        save_rows SUPPORT_ROWS
1:      sw t6, thread, THREAD_PARKED
        save_rows PROGRAM_ROWS
        PARK
        bne chosen, 0, resume, LIKELY
        jump threads_idle

// Between a CLAIM's load and its store, the thread goes back to the load. No other word points a
// temporary to the code just before.
may_be_in_claim:
        get_tag t2, t0
        bne t2, pointer_tag, keep_registers
        or t1, t0, zero
        jump keep_registers

resume:
thread_runs:                            // the profiler watches this word
        move thread, chosen
        lw t0, thread, THREAD_LAST_LOCAL
        lw stack_top, thread, THREAD_TOP
        lw site, thread, THREAD_SITE
        lw table, thread, THREAD_TABLE
        lw own_table, thread, THREAD_OWN_TABLE
        lw stack, thread, THREAD_STACK
        lw stack_floor, thread, THREAD_FLOOR
        lw t9, thread, THREAD_COMPARTMENT
        lw live_locals, thread, THREAD_LOCALS
        lw t8, thread, THREAD_PARKED
        sw t0, root, AT_LAST_LOCAL
        lw stack_limit, thread, THREAD_LIMIT
        bltu stack_top, heap_end, 1f, LIKELY
        sw zero, root, AT_FIRST_STACK
        STAY_ABOVE_HEAP
1:      FENCE_WINDOW(t0, t1)
        bne t8, PARKED_AT_GATE, restore_registers
        beq t9, compartment, 1f, LIKELY
        move compartment, t9
        hook call back0, wipe_registers
1:      lw t1, thread, THREAD_RETURN
        lw t2, thread, THREAD_RESULT
        lw t0, thread, THREAD_DOOM
        move R39, t1
        move R30, t2
        sw zero, thread, THREAD_WORD
        bne t0, 0, meet_doom, UNLIKELY
        leave site

restore_registers:
        hook call back0, go_on_spending
        lw t2, thread, THREAD_QUOTIENT
        lw t3, thread, THREAD_REMAINDER
        lw t4, thread, THREAD_HIGH
        RESTORE_DIVIDER(t2, t3, t0, t1)
        RESTORE_HIGH(t4, t0, t1)
        advance t5, thread, THREAD_ROWS
        beq t8, PARKED_IN_SUPPORT, restore_support, UNLIKELY
        move t0, support_return         // what shows that it has run is about to be lost
        or t0, t0, zero
        beq t0, 0, restore_program, LIKELY
        hook call back0, wipe_support
restore_program:
        move compartment, t9
        load_rows PROGRAM_ROWS
        lw t1, thread, THREAD_RESUME

// The running thread goes on at t1.
go_on:
        lw t0, thread, THREAD_DOOM
        set_tag t1, t1, pointer_tag
        sw zero, thread, THREAD_WORD
        bne t0, 0, 1f, UNLIKELY
        leave t1
1:      add site, t1, 1
meet_doom:
        sw zero, thread, THREAD_DOOM
        jump trap_at_site
restore_support:
        load_rows SUPPORT_ROWS
        jump restore_program
