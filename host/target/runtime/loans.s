// LEND. A loan is a local whose descriptor has the bounds of a part of another object. Its block
// holds a link of a list, so that it can die with that object.
#include "contexts.h"
#include "objects.h"

        uses quotas

#define LOAN_NEXT 8 // the words before this are overwritten when the block is released
#define LOAN_NAME 12
#define LOAN_PARENT 16
#define LOAN_BYTES 24

// Takes a pointer in R30, a size, and whether the loan is read-only.
entry gate_lend
        hook lend_constant
lend_memory:
        move t1, R30
        move t3, R31
        beq t3, 0, admit_loan
        bltu t1, last_generation, 1f, LIKELY
        NUMBER_OF(t0, t1)
        li t2, DEAD_POINTER >> OSE_ADDRESS_BITS & (1 << NAME_BITS) - 1
        beq t0, t2, 1f
        RAISE(TYP_MISMATCH)
1:      lbu t0, t1, 0
        srl t2, t3, OSE_DATA_BITS
        li t0, OSE_TRAP_PTR_RANGE_OVER
        bne t2, 0, trap_at_site, UNLIKELY
        advance t1, t1, t3
        lbu t0, t1, -1
admit_loan:
        li t3, LOAN_BYTES - LOCAL_OVERHEAD
        call back0, admit_local
        move t3, R31

// A loan may die before it is released, and a sweep must not revive its descriptor in between.
name_loan:
        bne free_descriptor, 0, 1f, LIKELY
        li t1, OWNER_STACK
        call back2, find_descriptors
        li t0, OSE_TRAP_ALLOC_PTRCTRL_ERR
        beq free_descriptor, 0, trap_at_site
1:      NAME_OF(t2, free_descriptor)
        sub t0, t2, last_generation
        bltu t0, last_generation, 1f, LIKELY
        get_bounds free_descriptor, t2
        set_descriptor t0, zero
        jump name_loan
1:      li t4, LOAN_BYTES
        POP_BLOCK(AT_LOCAL_LISTS, new_loan)
make_loan:
        call back0, charge_block
        lw t0, root, AT_LAST_LOCAL
        or t4, t4, OWNER_STACK
        or t5, t5, t2
        sw t4, t7, 0
        sw t0, t7, LOAN_BYTES - 4
        sw t5, root, AT_LAST_LOCAL
        add live_locals, live_locals, 1
        move t1, R30
        or t1, t1, zero
        sw zero, t7, LOAN_NEXT
        sw t2, t7, LOAN_NAME
        sw t1, t7, LOAN_PARENT
        advance t4, root, AT_LOANS - LOAN_NEXT
1:      move t5, t4
        lw t4, t5, LOAN_NEXT
        bne t4, 0, 1b, UNLIKELY
        sw t7, t5, LOAN_NEXT

        LOOK_UP(t1)
        get_bounds free_descriptor, t2
        move t0, R32
        ADDRESS_OF(t1, t1)
        sne t0, t0, zero
        and t6, w1, PUT(OSE_DESCRIPTOR_READ_ONLY, 1)
        sll t0, t0, FIELD_LOW(OSE_DESCRIPTOR_READ_ONLY)
        or t6, t6, OSE_TYPE_RAW
        or t6, t6, t0
        or t6, t6, t2
        li t8, BOUNDS(BUILT_IN_BASE, BUILT_IN_BASE)
        beq t3, 0, 1f, UNLIKELY
        and t4, t1, ~3
        sll t4, t4, NAME_BITS
        li t8, BOUNDS(0, 0)
        sub t8, t8, t1
        sub t8, t8, t3
        sub t8, t8, t4
1:      or t0, t2, t1
        set_tag t0, t0, pointer_tag
        set_descriptor t6, t8
        add spare_descriptors, spare_descriptors, -1
        move R30, t0
        leave site
new_loan:
        li t1, OWNER_STACK
        call back1, take_block
        advance t7, root, t5
        bne t5, 0, make_loan, LIKELY
        RAISE(STACK_ALLOC_ERROR)

#define IF_DEAD(name, label) \
  get_attributes w1, name; xor w1, w1, name; srl w1, w1, FIELD_LOW(OSE_PTR_GENERATION); \
  bne w1, 0, label

// Whenever a descriptor has been released. A loan comes after the one that it is part of.
handler revoke_loans
        advance t9, root, AT_LOANS - LOAN_NEXT
keep_loan:
        move t8, t9
next_loan:
        lw t9, t8, LOAN_NEXT
        bne t9, 0, 1f, UNLIKELY
        jump back0
1:      lw w0, t9, LOAN_NAME
        lw w2, t9, LOAN_PARENT
        IF_DEAD(w0, drop_loan)
        IF_DEAD(w2, 1f)
        jump keep_loan
1:      IF_UNSHARED(w2, w1, 1f)
        FIND_SHELF(w1, w2, 1f)
        SHELVED_BOUNDS(w1, w2, t6, 1f)
        jump keep_loan
1:      sub w0, w0, last_generation     // which adds one, as its release will again
        set_descriptor w0, zero
drop_loan:
        lw w0, t9, LOAN_NEXT
        sw w0, t8, LOAN_NEXT
        jump next_loan
