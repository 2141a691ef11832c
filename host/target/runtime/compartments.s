// Calls between compartments. Each side clears its own registers, in the translator's stubs: one
// that does not harms only itself. The kernel changes the tables and narrows the stack.
#include "contexts.h"

        uses contexts
        uses recipes
        uses quotas

#define LOAD_ENTRY(into, field) load into, P3F, ENTRY_##field, ENTRY_ACCESS

handler start_compartments
        lw pending, root, AT_COMPARTMENT_COUNT
1:      add pending, pending, -1
        beq pending, MAIN_COMPARTMENT, contexts_started
        FIND_COMPARTMENT(t6, pending)
        lw t0, t6, FIELD(GLOBALS)
        beq t0, 0, 1b
        li t1, 0
        call back3, build
        FIND_COMPARTMENT(t6, pending)
        sw t0, t6, FIELD(TABLE)
        bne t0, 0, 1b
no_room_for_table:
        RAISE(MALLOC_ERROR)

// Calls the entry P3F, and returns to R39.
entry gate_invoke
        move site, R39
        RESET_SUPPORT_RETURN
        LOAD_ENTRY(t2, COMPARTMENT)
        LOAD_ENTRY(t1, STUB)
        sub t0, stack, stack_base
        add t4, t0, -RECORD_BYTES
        index t6, thread, t2, 2
        bltu stack_top, t0, invoke_slowly, UNLIKELY
        lw t8, t6, THREAD_TABLES
        blt t0, stack_floor, invoke_slowly, UNLIKELY
        blt t4, stack_limit, invoke_slowly, UNLIKELY
        beq t8, 0, invoke_slowly, UNLIKELY
        advance t5, root, t4
        FILL_RECORD(zero)
        NARROW_STACK
        move compartment, t2
        move table, t8
        lw own_table, t6, THREAD_OWN_TABLES
        leave t1
vector gate_invoke_in_handler
        move site, R39
        RAISE(NOT_IN_HANDLER)

handler try_entry
        move P3F, R30
        li pending, KIND_CATCHES
        jump enter_compartment
invoke_slowly:
        li pending, 0
enter_compartment:
        LOAD_ENTRY(t1, STUB)
        LOAD_ENTRY(t2, COMPARTMENT)
        FIND_COMPARTMENT(t7, t2)
        index t6, thread, t2, 2
        lw t8, t7, FIELD(TABLE)
        lw t9, t6, THREAD_OWN_TABLES
        lw t0, t7, FIELD(OWN)
        beq t8, 0, build_globals, UNLIKELY
        bne t9, 0, 1f
        bne t0, 0, build_own_table, UNLIKELY
1:      lw t0, t7, FIELD(STACK)
        lw t3, t7, FIELD(CYCLES)
        and t0, t0, t3
        bge t0, 0, 1f
        sw t8, t6, THREAD_TABLES
1:      move t3, pending
        call back1, push_context

        lw t0, t5, RECORD_COMPARTMENT
        FIND_COMPARTMENT(t7, compartment)
        lw t2, t7, FIELD(STACK)
        lw t3, t7, FIELD(CYCLES)
        beq t0, compartment, limited
        blt t3, 0, 1f
        in t0, OSE_PORT_CLOCK_KHZ       // the first tick may come at once
        sll t0, t0, 16
        srl t0, t0, 16
        add t3, t3, t0
        sw t3, t5, RECORD_CYCLES
1:      blt t2, 0, limited
        sub t2, stack_top, t2
        and t2, t2, ~3
        lw t0, thread, THREAD_LIMIT
        blt t2, t0, limited
        sw t2, thread, THREAD_LIMIT
        call back0, fence_stack
limited:
        beq pending, 0, 1f
        move t2, R31
        call back0, wipe_registers
        move R30, t2
1:      leave t1

// A restart found no room for them.
build_globals:
        lw t0, t7, FIELD(GLOBALS)
        li t1, 0
        call back3, build
        LOAD_ENTRY(t2, COMPARTMENT)
        FIND_COMPARTMENT(t7, t2)
        sw t0, t7, FIELD(TABLE)
        bne t0, 0, enter_compartment
        jump no_room_for_table

build_own_table:
        move t1, t8
        call back3, build
        LOAD_ENTRY(t2, COMPARTMENT)
        index t6, thread, t2, 2
        sw t0, t6, THREAD_OWN_TABLES
        bne t0, 0, enter_compartment
        jump no_room_for_table

handler function_of_entry
        move P3F, t1
        LOAD_ENTRY(t0, COMPARTMENT)
        LOAD_ENTRY(t1, FUNCTION)
        move P3F, zero
        bne t0, compartment, not_granted
        jump back0

// Takes and gives a handler in t2. One compartment has them all, so they can share a register file.
routine handler_of_entry, back0 takes t2 gives t2 spoils t0, t3
        move P3F, t2
        LOAD_ENTRY(t0, COMPARTMENT)
        LOAD_ENTRY(t2, FUNCTION)
        move P3F, zero
        lw t3, root, AT_HANDLERS_COMPARTMENT
        bne t0, t3, not_granted
        jump back0

routine may_handle, back0 spoils t0
        lw t0, root, AT_HANDLERS_COMPARTMENT
        bne t0, compartment, not_granted
        jump back0

handler may_end
        beq compartment, MAIN_COMPARTMENT, end_of_code
        jump not_granted

// For when no stub has done it: after a trap, and between threads. The support library has left
// nothing unless it has left its return address.
routine wipe_registers, back0 spoils t0
        move t0, support_return
        divide zero, root
        wipe_rows PROGRAM_ROWS
        or t0, t0, zero
        mul zero, zero, zero
        bne t0, 0, wipe_support, UNLIKELY
        jump back0
routine wipe_support, back0
        wipe_rows SUPPORT_ROWS
        jump back0
