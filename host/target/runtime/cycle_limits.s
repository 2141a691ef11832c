// The limit on the cycles of a call. Time in which its thread is preempted does not count. So
// THREAD_SPENT has the cycles since the last tick: as they are while it is preempted, and otherwise
// less the clock.
#include "contexts.h"

// For one cycle, a carry may be missing.
#define READ_CLOCK(into, scratch) \
  in scratch, OSE_PORT_CLOCK_LOW; in into, OSE_PORT_CLOCK_LOW; sub w0, into, scratch; \
  bge w0, 0, 9f, LIKELY; move into, scratch; 9:

routine stop_spending, back0 spoils t0, t2, w0
        READ_CLOCK(t0, t2)
        lw t2, thread, THREAD_SPENT
        add t2, t2, t0
        sw t2, thread, THREAD_SPENT
        jump back0

routine go_on_spending, back0 spoils t0, t2, w0
        READ_CLOCK(t0, t2)
        lw t2, thread, THREAD_SPENT
        sub t2, t2, t0
        sw t2, thread, THREAD_SPENT
        jump back0

// At a tick, for each context of the thread t7 that has a limit. Sets t9 if there is one.
routine spend_cycles, back0 takes t7, t9 gives t9 spoils t0, t2..t6, w0
        lw t0, t7, THREAD_PARKED
        lw t2, t7, THREAD_WORD
        lw t3, t7, THREAD_SPENT
        in t4, OSE_PORT_CLOCK_KHZ
        sw zero, t7, THREAD_SPENT
        sll t4, t4, 16
        srl t4, t4, 16
        beq t7, thread, 1f
        beq t0, PARKED_AT_GATE, 1f
        beq t2, 0, 2f
        jump 3f                         // it waits in a system call
1:      READ_CLOCK(t0, t2)
        add t3, t3, t0
        sub t0, zero, t0
        sw t0, t7, THREAD_SPENT
2:      bgeu t3, t4, 3f
        move t4, t3
3:      lw t5, t7, THREAD_TOP
        advance t6, t7, THREAD_DOOM
        advance t5, root, t5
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
