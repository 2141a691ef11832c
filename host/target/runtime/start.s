// Where the loader hands over: after a fault, to start a program, and to ask a stopped one for its
// state. Every program has this module, and has it first.
#include "kernel.h"

        uses ending

// At RUNTIME_START. A fault in the kernel belongs to the instruction that entered it.
vector fault
        READ_FAULT
        beq t0, OSE_HELD, recall
        beq t0, OSE_TRAP_STACK_ALLOC_ERROR, 1f
        hook pointer_leaves_name
pointer_has_not_left:
        hook page_fault
no_page_fault:
        jump report_fault

// In either file
dead_or_absent:
        hook miss
no_miss:
        li w2, OSE_TRAP_DEAD_PTR
        SPLIT_FAULT(w2)
        hook constant_fault
        jump report_fault

1:      hook widen_stack
stack_is_full:
        hook stack_overflow
report_fault:
        lhu t2, root, AT_COPIES_START
        lhu t3, root, AT_COPIES_LENGTH
        sub t2, t1, t2
        bltu t2, t3, back_to_plain_order
        lw t2, root, AT_SUPPORT
        bltu t1, t2, fault_in_kernel
        add site, t1, 1
        jump trap_at_site
fault_in_kernel:
        beq busy, 0, trap_at_site
        bne t0, OSE_TRAP_BAD_BITS, trap_at_site
        hook contain_narrow_argument
report_narrow_argument:
        li t0, ENDING_CALL              // an argument is too narrow, and the host will say which
        jump finish

// Something wants the kernel's attention. Each hook keeps the word's address in t1.
recall:
        CLEAR_CONTROL(RECALL)
        hook recalled_by_pause
no_handler_paused:
        hook recalled_by_trap
no_handler_trapped:
        hook recalled_to_sweep
no_sweep_wanted:
        hook recalled_by_input
        hook recalled_by_host
input_gathered:
        hook recalled
        jump run_again

// The word ran too early to be judged. The plain code will fault in its turn, if it gets there.
back_to_plain_order:
        add t1, t1, t3
run_again:
        set_tag t1, t1, pointer_tag
        leave t1

vector start
        advance frame_end, root, AT_FRAME + 1
        li units_sent, 0
        li units_acked, 0
        li busy, 0
        li points_kind, 0
        lw t0, root, AT_FIRST_DESCRIPTOR
        li t1, PUT(OSE_PTR_DESCRIPTOR, 1)
        jump 2f
1:      set_descriptor t0, zero         // so that none tells of an earlier program's objects
        add t0, t0, t1
2:      srl t2, t0, FIELD_LOW(OSE_PTR_GENERATION)
        beq t2, 0, 1b
        hook start_calls
calls_started:
        hook start_heap
heap_started:
        lw table, root, AT_TABLE
        lw own_table, root, AT_OWN_TABLE
        li t0, POINTER(STACK_DESCRIPTOR, DATA_END - 8)
        set_tag stack, t0, pointer_tag
        sw zero, stack, 0               // STACK_EMPTY
        lw t0, root, AT_PROGRAM
        set_tag site, t0, pointer_tag
        li t1, 0, 0                     // without tags, even this reads as 32 bits wide
        get_tag t1, t1
        lw t2, root, AT_NEEDS_TAGS
        mul t1, t1, t2
        li t0, ENDING_NO_TAGS
        bne t1, 0, finish
        hook start_handlers
handlers_started:
        hook start_contexts
contexts_started:
        out OSE_PORT_CLOCK_LOW, zero
        leave site

// After a reset. t1 is the host's count of units; what is unsent is of use only if that is right.
vector resume_stopped takes t1
        xor t0, t1, units_sent
        or t0, t0, busy
        beq t0, 0, 1f
        advance frame_end, root, AT_FRAME + 1
1:      move units_sent, t1
        move units_acked, t1
finish_as_asked:
        li t0, ENDING_ASKED
        jump finish
