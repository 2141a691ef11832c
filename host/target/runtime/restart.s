// RESTART. The compartment's contexts cannot be taken out of the middle of their threads, so each
// is doomed: it traps when it would next run.
#include "contexts.h"

        uses compartments

#define victim pending
#define each t12

entry gate_restart
        move t2, R30
        call back0, find_controlled
        lw t0, t7, FIELD(GLOBALS)
        beq t0, 0, not_granted
        move victim, t2
        sw stack_top, thread, THREAD_TOP
        sw compartment, thread, THREAD_COMPARTMENT
        lw each, root, AT_THREADS
doom_thread:
        lw t5, each, THREAD_TOP
        lw t2, each, THREAD_COMPARTMENT
        advance t5, root, t5
        advance t6, each, THREAD_DOOM
        li t0, OSE_TRAP_RESTARTED
        bne t2, victim, doom_context
        sw zero, each, THREAD_WORD
doom_context:                           // of the compartment t2, with the record t5, at t6
        move t4, t2
        bne t2, victim, 1f
        sb t0, t6, 0
1:      advance t6, t5, RECORD_DOOM
        lw t2, t5, RECORD_COMPARTMENT
        STEP_OUTWARD(t5, t3, 1f)
        jump doom_context
1:      bne t4, victim, 1f
        sb t0, t6, 0
1:      index t6, each, victim, 2
        lw t0, t6, THREAD_OWN_TABLES
        sw zero, t6, THREAD_TABLES
        sw zero, t6, THREAD_OWN_TABLES
        call back2, demolish
        lw each, each, THREAD_NEXT
        bne each, 0, doom_thread

        lw each, root, AT_FRESH_DESCRIPTOR
        lw t11, root, AT_OWNERS
        NUMBER_OF(each, each)
        advance t11, root, t11
        add t10, victim, 1
        add each, each, 3
        and each, each, ~3
next_four:
        add each, each, -4
        blt each, 0, free_shared, UNLIKELY
        lw t2, t11, each, 0
        beq t2, 0, next_four
        move t3, each
next_object:
        and t0, t2, 255
        srl t2, t2, 8
        bne t0, t10, 1f, LIKELY
        NAME_OF(t0, t3)
        get_attributes t1, t0
        and t1, t1, last_generation
        or t0, t0, t1
        call back1, discard_object
1:      add t3, t3, 1
        bne t2, 0, next_object
        jump next_four

free_shared:
        li each, SHELF_COUNT
2:      NUMBERED_SHELF(t11, each, 3f)
        li t3, SHARED_DESCRIPTORS
        advance t11, t11, SHELF_OWNERS
1:      add t3, t3, -1
        blt t3, 0, 3f, UNLIKELY
        lbu t0, t11, t3, 0
        bne t0, t10, 1b
        add t1, t3, FIRST_SHARED_DESCRIPTOR
        sll t0, each, FIELD_LOW(OSE_PTR_GENERATION)
        NAME_OF(t1, t1)
        or t0, t0, t1
        call back1, discard_object
        jump 1b
3:      add each, each, -1
        bne each, 0, 2b

        FIND_COMPARTMENT(each, victim)
        lw t0, each, FIELD(TABLE)
        call back2, demolish
        lw t0, each, FIELD(GLOBALS)
        li t1, 0
        call back3, build
        FIND_COMPARTMENT(t7, victim)
        sw t0, t7, FIELD(TABLE)
        seq t0, t0, zero, 1
        move R30, t0
        SET_CONTROL(RECALL)             // a thread may have been waiting for one of its words
        leave site
