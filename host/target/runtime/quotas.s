// What each compartment has of the heap, and of time. A table says who is charged for each
// descriptor's object, which is also who may free it.
#include "contexts.h"

        uses contexts

#define FIND_OWNER(into, pointer) \
  lw w0, root, AT_OWNERS; NUMBER_OF(into, pointer); and into, into, DESCRIPTOR_COUNT - 1; \
  advance w0, root, w0; advance into, w0, into

// Each of these traps unless the running compartment may have an object of the size t3.
routine admit_local, back0 takes t3 spoils w0..w2
        BLOCK_SIZE(w1, t3, LOCAL_OVERHEAD)
        jump admit
routine admit_object, back0 takes t3 spoils w0..w2
        BLOCK_SIZE(w1, t3, HEADER_BYTES)
admit:
        bne compartment, MAIN_COMPARTMENT, 1f
        jump back0
1:      bgeu w1, t3, 1f, LIKELY
        move w1, t3
1:      FIND_COMPARTMENT(w0, compartment)
        lw w2, w0, FIELD(OBJECTS)
        lw w0, w0, FIELD(MOST_OBJECTS)
        bltu w2, w0, admit_bytes, LIKELY
        RAISE(OBJECT_QUOTA)

// Likewise, for a block to grow from the size t13 to t11.
routine admit_growth, back0 takes t11, t13 spoils w0..w2
        sub w1, t11, t13
admit_bytes:
        FIND_COMPARTMENT(w0, compartment)
        lw w2, w0, FIELD(MOST_BYTES)
        lw w0, w0, FIELD(BYTES)
        blt w2, 0, 1f
        bltu w2, w1, 2f, UNLIKELY
        add w0, w0, w1
        blt w2, w0, 2f, UNLIKELY
1:      jump back0
2:      RAISE(HEAP_QUOTA)

// Takes the compartment's fields in w0, and bytes and objects to add.
#define ADD_USAGE(operation, bytes, objects) \
  lw w1, w0, FIELD(BYTES); lw w2, w0, FIELD(OBJECTS); operation w1, w1, bytes; \
  add w2, w2, objects; sw w1, w0, FIELD(BYTES); sw w2, w0, FIELD(OBJECTS)

// The object t0, of the size t3, becomes the running compartment's.
routine own_object, back0 takes t0, t3 spoils t6, w0..w2
        FIND_OWNER(w1, t0)
        add w0, compartment, 1
        sb w0, w1, 0
        BLOCK_SIZE(t6, t3, HEADER_BYTES)
        FIND_COMPARTMENT(w0, compartment)
        ADD_USAGE(add, t6, 1)
        jump back0

// These three take the size of a block in t4.
routine charge_block, back0 takes t4 spoils w0..w2
        FIND_COMPARTMENT(w0, compartment)
        ADD_USAGE(add, t4, 1)
        jump back0

routine object_released, back0 takes t0, t4 spoils t6, t8, t9, w0..w2
        FIND_OWNER(w1, t0)
        lbu w0, w1, 0
        sb zero, w1, 0
        beq w0, 0, 1f, UNLIKELY
        add w0, w0, -1
        FIND_COMPARTMENT(w0, w0)
        ADD_USAGE(sub, t4, -1)
1:      hook revoke_loans
        jump back0

routine local_released, back0 takes t4 spoils t6, t8, t9, w0..w2
        FIND_COMPARTMENT(w0, compartment)
        ADD_USAGE(sub, t4, -1)
        jump 1b

routine refund_block, back0 takes t4 spoils w0..w2
        FIND_COMPARTMENT(w0, compartment)
        ADD_USAGE(sub, t4, -1)
        jump back0

// Traps unless the running compartment may free t0. A loan looks like any object whose header its
// holder can write, but has no owner.
routine check_owner, back0 takes t0 spoils w0..w2
        FIND_OWNER(w1, t0)
        lbu w1, w1, 0
        add w1, w1, -1
        beq w1, compartment, 1f, LIKELY
        blt w1, 0, 2f
        FIND_COMPARTMENT(w0, compartment)
        lw w0, w0, FIELD(CONTROLS)
        srl w0, w0, w1
        beven w0, not_granted
1:      jump back0
2:      RAISE(MFREE_ERROR)

// Takes the number of a compartment that the running one controls, and gives its fields in t7.
routine find_controlled, back0 takes t2 gives t2, t7 spoils t0
        FIND_COMPARTMENT(t7, compartment)
        lw t0, t7, FIELD(CONTROLS)
        or t2, t2, 0
        bgeu t2, MOST_COMPARTMENTS, not_granted
        srl t0, t0, t2
        beven t0, not_granted
        FIND_COMPARTMENT(t7, t2)
        jump back0

entry gate_usage
        move t2, R30
        FIND_COMPARTMENT(t7, compartment)
        beq t2, -1, 1f
        beq t2, compartment, 1f
        call back0, find_controlled
1:      lw t0, t7, FIELD(BYTES)
        lw t1, t7, FIELD(OBJECTS)
        move R30, t0
        move R31, t1
        leave site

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
