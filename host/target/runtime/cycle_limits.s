// The limit on the cycles of a call. It does not count a tick at which the thread was preempted.
#include "contexts.h"

// At a tick, for each context of the thread t7 that has a limit. Sets t9 if there is one.
routine spend_cycles, back0 takes t7, t9 gives t9 spoils t0, t2..t6
        lw t0, t7, THREAD_PARKED
        lw t2, t7, THREAD_WORD
        beq t7, thread, 1f
        beq t0, PARKED_AT_GATE, 1f
        beq t2, 0, spent
1:      lw t5, t7, THREAD_TOP
        in t4, OSE_PORT_CLOCK_KHZ
        advance t6, t7, THREAD_DOOM
        advance t5, root, t5
        sll t4, t4, 16
        srl t4, t4, 16
spend_in_context:                       // with the record t5, whose doom is at t6
        lbu t0, t5, RECORD_KIND
        lw t2, t5, RECORD_CYCLES
        beq t0, 0, 2f
        beq t2, 0, 2f
        li t9, 1
        sub t3, t2, t4
        bltu t4, t2, 1f, LIKELY
        lbu t0, t6, 0
        li t3, 0
        bne t0, 0, 1f
        li t0, OSE_TRAP_CYCLE_QUOTA
        sb t0, t6, 0
        sw zero, t7, THREAD_WORD
1:      sw t3, t5, RECORD_CYCLES
2:      advance t6, t5, RECORD_DOOM
        STEP_OUTWARD(t5, t0, spent)
        jump spend_in_context
spent:
        jump back0
