// How threads begin and end.
#include "contexts.h"

        uses scheduler
        uses recipes

// Takes a function in R30, its argument, the bytes of its stack, and a priority. Gives the thread's
// number, or 0.
entry gate_spawn
        move t1, R30
        call back0, find_function
        move t2, R33
        call back0, check_priority
        move t3, R32
        li t0, LARGEST_THREAD_STACK
        bltu t0, t3, no_thread
        lw t0, root, AT_THREAD_BYTES
        add t3, t3, t0
        hook call back0, admit_object
        BLOCK_SIZE(t4, t3, HEADER_BYTES)
        move t3, t1
        li t1, OWNER_CONTEXT
        call back1, take_block
        beq t5, 0, no_thread
        hook call back0, charge_block

        advance pending, root, t5
        or t0, t4, OWNER_CONTEXT
        sw t0, pending, 0
        advance t6, pending, THREAD_ROWS
1:      advance t6, t6, -4
        sw zero, t6, 0
        add t0, pending, HEADER_BYTES
        bne t6, t0, 1b
        sw t2, pending, THREAD_PRIORITY
        sw t3, pending, THREAD_SITE
        move t0, R31
        sw t0, pending, THREAD_RESULT
        point t0, context_returns
        sw t0, pending, THREAD_RETURN
        sw compartment, pending, THREAD_COMPARTMENT
        lw t0, root, AT_THREAD_BYTES
        add t0, t0, t5
        add t0, t0, -RECORD_BYTES
        sw t0, pending, THREAD_LIMIT
        add t4, t4, t5
        add t4, t4, -RECORD_BYTES
        sw t4, pending, THREAD_TOP
        sw t4, pending, THREAD_FLOOR
        advance t0, stack_base, t4
        sw t0, pending, THREAD_STACK
        advance t6, root, t4
        li t0, KIND_FIRST | KIND_FULL
        sw t0, t6, RECORD_KIND
        sw zero, t6, RECORD_CYCLES

        FIND_COMPARTMENT(t6, compartment)
        lw t1, t6, FIELD(TABLE)
        lw t0, t6, FIELD(OWN)
        sw t1, pending, THREAD_TABLE
        beq t0, 0, 1f
        call back3, build
        beq t0, 0, no_own_objects
1:      index t6, pending, compartment, 2
        sw t0, t6, THREAD_OWN_TABLES
        sw t0, pending, THREAD_OWN_TABLE
        lw t0, root, AT_THREAD_COUNT
        lw t1, root, AT_LAST_THREAD
        add t0, t0, 1
        add t1, t1, 1
        sw t0, root, AT_THREAD_COUNT
        sw t1, root, AT_LAST_THREAD
        sw t1, pending, THREAD_NUMBER
thread_made:                            // the profiler watches these two words
        move R30, t1
        move t3, pending
        call back0, enlist
        jump gate_notify
no_own_objects:
        call back1, release_thread
no_thread:
        move R30, zero
        leave site

// Frees the block of the thread `pending`.
routine release_thread, back1 spoils t4..t7, w0..w2
        lw t4, pending, 0
        sub t5, pending, root
        add t4, t4, -OWNER_CONTEXT
        hook call back0, refund_block
        move back0, back1
        jump release_block

// Takes a priority in t2, and gives it as an integer.
routine check_priority, back0 takes t2 gives t2 spoils t0, t6
        or t2, t2, 0
        srl t0, t2, 5
        FIND_COMPARTMENT(t6, compartment)
        lw t6, t6, FIELD(PRIORITY)
        bne t0, 0, 1f
        blt t6, t2, not_granted
        jump back0
1:      RAISE(API_ERROR)

// Takes a priority in R30, or -1. Gives the old one.
entry gate_priority
        move t2, R30
        lw t1, thread, THREAD_PRIORITY
        bne t2, -1, 1f
        move R30, t1
        leave site
1:      call back0, check_priority
        move R30, t1
        sw t2, thread, THREAD_PRIORITY
        call back0, relist
        jump gate_notify

// A callee may not end its caller's thread.
entry gate_finish
        advance t5, root, stack_top
1:      lw t2, t5, RECORD_COMPARTMENT
        STEP_OUTWARD(t5, t3, abandon_thread)
        beq t2, compartment, 1b
        jump not_granted

handler abandon_thread
1:      call back1, pop_context
        and t0, t3, KIND_FIRST
        beq t0, 0, 1b
        hook call back0, wipe_registers
handler end_thread
        lw t0, root, AT_THREAD_COUNT
        add t0, t0, -1
        beq t0, 0, end_of_code
        sw t0, root, AT_THREAD_COUNT
        PARK
        advance t5, root, AT_THREADS - THREAD_NEXT
forget_thread:
        lw t4, t5, THREAD_NEXT
        bne t4, thread, 1f
        lw t4, t4, THREAD_NEXT
        sw t4, t5, THREAD_NEXT
1:      beq t4, 0, forgotten
        lw t0, t4, THREAD_OWNER
        move t5, t4
        bne t0, thread, forget_thread
        sw zero, t4, THREAD_OWNER
        jump forget_thread
forgotten:
        lw t12, root, AT_COMPARTMENT_COUNT
1:      add t12, t12, -1
        index t0, thread, t12, 2
        lw t0, t0, THREAD_OWN_TABLES
        call back2, demolish
        bne t12, 0, 1b
        lw t0, thread, THREAD_NUMBER
        move pending, thread
        beq t0, MAIN_THREAD, run_any_thread
        call back1, release_thread
        jump run_any_thread
