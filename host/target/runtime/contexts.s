// Contexts: the calls that the kernel knows of. Each has a record on the stack, and can reach only
// a window below that. The window starts empty, and a fault widens it with zeros. So nothing that
// another context left can be read, and a call that needs no stack pays for no cleaning.
#include "contexts.h"

        uses allocate
        uses contained_calls

#define WIDENING 128 // bytes

handler start_contexts
        lw thread, root, AT_THREADS
        li compartment, MAIN_COMPARTMENT
        or stack_attributes, stack_base, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1)
        li stack_key, BOUNDS(DATA_BASE, DATA_BASE)
        li stack_top, DATA_BYTES - RECORD_BYTES
        advance t5, root, stack_top
        li t0, KIND_FIRST | KIND_FULL
        sw t0, t5, RECORD_KIND
        sw zero, t5, RECORD_CYCLES
        sw zero, t5, -4
        sw zero, t5, -8                 // STACK_EMPTY
        add stack_floor, stack_top, -8
        advance stack, stack_base, stack_floor
        call back0, fence_stack
        hook call back0, start_ticks
        hook start_compartments
        jump contexts_started

// Only the main thread's stack lies above the heap.
handler fence_window
        lw stack_limit, thread, THREAD_LIMIT
        bltu stack_top, heap_end, 1f
        STAY_ABOVE_HEAP
1:      FENCE_WINDOW(t6, t7)
        jump back0

// The core does not say which address it was, so the word is tried until the limit is reached.
handler widen_stack
        blt t4, 0, report_fault, UNLIKELY
        bge stack_limit, stack_floor, stack_is_full, UNLIKELY
        sub t0, stack, stack_base
        bltu t0, stack_floor, 1f
        move t0, stack_floor
1:      add t0, t0, -WIDENING
        and t0, t0, ~3
        bge t0, stack_limit, 1f, LIKELY
        move t0, stack_limit
1:      call back0, widen_window
        jump run_again

// Lowers the floor to t0, a multiple of 4, if it is above that.
routine widen_window, back0 takes t0 spoils t6, t7
        advance t6, root, stack_floor
        add t7, t0, 32
        blt stack_floor, t7, 2f, UNLIKELY
1:      sw zero, t6, -4; sw zero, t6, -8; sw zero, t6, -12; sw zero, t6, -16
        sw zero, t6, -20; sw zero, t6, -24; sw zero, t6, -28; sw zero, t6, -32
        add stack_floor, stack_floor, -32
        advance t6, t6, -32
        bge stack_floor, t7, 1b
2:      blt t0, stack_floor, 1f, UNLIKELY
        FENCE_WINDOW(t6, t7)
        jump back0
1:      add stack_floor, stack_floor, -4
        advance t6, t6, -4
        sw zero, t6, 0
        jump 2b

// Starts a context of the kind t3 in the compartment t2, with the tables t8 and t9. Gives its
// record. Within one compartment, the caller's count of cycles goes on.
routine push_context, back1 takes t2, t3, t8, t9 gives t5 spoils t0, t3, t4, t6, t7, t10..t13, w0
        sub t0, stack, stack_base
        and t4, t0, 3
        bltu stack_top, t0, no_room_for_record, UNLIKELY
        bne t4, 0, no_room_for_record, UNLIKELY
        add t4, t0, -RECORD_BYTES
        bge t4, stack_limit, 1f, LIKELY
        call back0, merge
        blt t4, stack_limit, no_room_for_record
1:      call back0, widen_window
        advance t5, root, t4
        advance t6, root, stack_top
        lbu t7, t6, RECORD_KIND
        li t0, 0
        bne t2, compartment, 1f
        beq t7, 0, 1f
        lw t0, t6, RECORD_CYCLES
1:      lw t6, thread, THREAD_LIMIT
        sw t0, t5, RECORD_CYCLES
        sw t6, t5, RECORD_LIMIT
        move t0, R39
        sw t0, t5, RECORD_RETURN
        move t0, R32
        sw t0, t5, RECORD_FAULT
        or t3, t3, KIND_FULL
        FILL_RECORD(t3)
        NARROW_STACK
        move compartment, t2
        move table, t8
        move own_table, t9
        jump back1
no_room_for_record:
        RAISE(STACK_ALLOC_ERROR)

// Releases the context's locals, and ends it unless it is the thread's first. Gives its record,
// which is still whole, and the kind with the doom above it.
routine pop_context, back1 gives t3, t5 spoils t0, t4, t6..t9, w0..w2
        beq live_locals, 0, 2f
1:      RELEASE_LOCAL
        bne live_locals, 0, 1b
2:      advance t5, root, stack_top
        lw t3, t5, RECORD_KIND
        and t0, t3, KIND_FIRST
        beq t0, 0, 1f, LIKELY
        jump back1
1:      beven t3, 1f
        lw t0, t5, RECORD_LIMIT
        sw t0, thread, THREAD_LIMIT
1:      POP_RECORD
        move back0, back1
        jump fence_stack

// Makes sure that t1 is a function of the running compartment, and gives its code.
routine find_function, back0 takes t1 gives t1 spoils t0, t6
        hook function_of_entry
        get_tag t0, t1
        NUMBER_OF(t6, t1)
        bne t0, pointer_tag, 1f
        bne t6, CODE_DESCRIPTOR, 1f
        jump back0
1:      RAISE(TYP_MISMATCH)
not_granted:
        RAISE(NOT_GRANTED)

// Ends the context with the result R30, wherever it has left its registers.
entry gate_end_context
        move t1, R30
end_context:
        hook call back0, wipe_registers
        move R30, t1

// A context's function returns here.
entry gate_leave
        advance t5, root, stack_top
        lw t3, t5, RECORD_KIND
        bne live_locals, 0, leave_slowly, UNLIKELY
        bne t3, 0, leave_slowly, UNLIKELY
        POP_RECORD
        FENCE_WINDOW(t6, t7)
        RESET_SUPPORT_RETURN
        leave site
leave_slowly:
        call back1, pop_context
        and t0, t3, KIND_FIRST
        bne t0, 0, last_context_ended, UNLIKELY
        RESET_SUPPORT_RETURN
        and t0, t3, KIND_CATCHES
        beq t0, 0, 1f
        lw t0, t5, RECORD_RETURN
        move R30, zero
        move R39, t0
1:      srl t0, t3, 8
        bne t0, 0, trap_at_site, UNLIKELY
        leave site
last_context_ended:
        hook end_thread
        jump end_of_code

// longjmp cannot leave a context, whose top is already its caller's frame base.
entry gate_unwind
        move t0, R30
        advance t1, stack, t0
        sub t2, t1, stack_base
        blt t0, 1, 1f
        li t0, OSE_TRAP_STACK_FREE_ERROR
        bge t2, stack_top, trap_at_site, UNLIKELY
1:      move stack, t1
        leave site
vector gate_unwind_in_handler
        move t0, R30
        advance stack, stack, t0
        leave site

// A thread that a restarted compartment began has nobody to tell.
handler trap_in_context
        hook catch_trap
no_catcher:
        advance t5, root, stack_top
1:      lbu t2, t5, RECORD_DOOM
        STEP_OUTWARD(t5, t3, 1f)
        jump 1b
1:      beq t2, 0, trap_to_host
        li busy, 0
        hook abandon_thread
        jump trap_to_host

        unprivileged
vector context_returns
        gate site, gate_leave
        jump context_returns
