// What each compartment has of the heap. A table says who is charged for each
// descriptor's object, which is also who may free it. Each shelf ends with such a table.
#include "contexts.h"

        uses contexts

#define FIND_OWNER(into, pointer) \
  NUMBER_OF(into, pointer); lw w0, root, AT_OWNERS; and into, into, DESCRIPTOR_COUNT - 1; \
  advance w0, root, w0; add w2, into, -FIRST_SHARED_DESCRIPTOR; blt w2, 0, 9f, LIKELY; \
  FIND_SHELF(w0, pointer, 9f); add into, w2, SHELF_OWNERS; 9: advance into, w0, into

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
