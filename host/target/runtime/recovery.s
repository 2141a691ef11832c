// TRY: a context that takes the traps of everything that it calls.
#include "contexts.h"

        uses contexts
        uses backtrace

// Calls R30 with the argument R31. R32 is 0, or room to describe a trap.
entry gate_try
        hook try_entry
        move t1, R30
        call back0, find_function
        move t2, compartment
        li t3, KIND_CATCHES
        move t8, table
        move t9, own_table
        call back1, push_context
        move R30, R31
        point R39, context_returns
        leave t1

#define catcher outer_back

// A caller that is doomed to the same trap is passed over. A system call checks all that can trap
// before it begins its message.
handler catch_trap
        advance t5, root, stack_top
1:      lbu t3, t5, RECORD_KIND
        lbu t2, t5, RECORD_DOOM
        and t3, t3, KIND_CATCHES
        beq t3, 0, 2f
        beq t2, 0, caught
        bne t2, t0, caught
2:      STEP_OUTWARD(t5, t3, no_catcher)
        jump 1b
caught:
        li busy, 0
        move catcher, t5
        hook call back0, resume_interrupts
        add t1, t0, -1
        bltu t1, OSE_HELD - 1, 1f, LIKELY
        li t0, OSE_TRAP_API_ERROR       // a program may raise any number
1:      move pending, t0
        lw t0, t5, RECORD_FAULT
        beq t0, 0, 1f
        call back2, trace
1:      call back1, pop_context
        bne t5, catcher, 1b
        lw t1, t5, RECORD_RETURN
        lw t2, t5, RECORD_FAULT
        hook call back0, wipe_registers
        move R39, t1
        move R30, pending
        srl t0, t3, 8
        bne t0, 0, trap_at_site, UNLIKELY
        li t3, 0
        beq t2, 0, 2f
1:      advance t4, root, t3
        lw t0, t4, AT_TRACE
        advance t4, t2, t3
        sw t0, t4, 0
        add t3, t3, 4
        srl t0, t3, 2
        bne t0, FAULT_WORDS, 1b
2:      leave site
