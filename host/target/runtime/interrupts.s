// Handlers. One runs in the second register file, with its own stack and own objects, and may have
// interrupted any word of the first, the kernel's too. So it shares nothing with the heap or the
// cable, and a gate works for it only if it has a twin that ends in _in_handler.
//
// This module comes first, since the core knows where its tables are.
#include "interrupts.h"

vector fault_in_either_file
        bne in_first_file, 0, fault, LIKELY
        READ_FAULT
        beq t0, OSE_STORED, pointer_stored
        beq t0, OSE_HELD, 1f
        hook page_fault_in_handler
        jump report_fault

// The first file may be waiting for a division of its own.
1:      quotient saved_quotient
        remainder saved_remainder
        li has_divided, 1
        SET_CONTROL(DIVIDER)
        jump run_again
pointer_stored:                         // only in a sweep
        hook check_stored_pointer
        jump report_fault

#define ENTER(source, code) \
  at OSE_FIRST_HANDLER + 4 * source; vector interrupt_##source; get_fault interrupted; \
  get_high saved_high; code

        ENTER(0, leave handler_of(0))
        ENTER(1, leave handler_of(1))
        ENTER(2, leave handler_of(2))
        ENTER(3, leave handler_of(3))
        ENTER(4, leave handler_of(4))
        ENTER(5, leave handler_of(5))
        ENTER(6, hook tick; leave handler_of(6))
        ENTER(7, jump go_back)           // the cause has gone

        at OSE_FIRST_HANDLER_GATE
        handler_gates

vector not_in_handler
        RAISE(NOT_IN_HANDLER)

// A handler returns here, without privilege.
vector handler_returns
        gate site, gate_return
entry gate_return
        RAISE(API_ERROR)
vector gate_return_in_handler
        hook release_handler_locals
handler_locals_released:
        bne has_divided, 0, restore_divider, UNLIKELY
handler_done:
        sw pointer_tag, root, AT_HANDLED
        move R39, way_back
        move P30, way_back
        move stack, empty_stack
go_back:
        and t1, interrupted, address_bits
        RESTORE_HIGH(saved_high, t0, t2)
        set_tag t1, t1, pointer_tag
        blt interrupted, 0, 1f, UNLIKELY
handler_ends:                           // by this word or the next
        switch_and_leave t1
1:      switch t1

restore_divider:
        RESTORE_DIVIDER(saved_quotient, saved_remainder, t0, t1)
        li has_divided, 0
        CLEAR_CONTROL(DIVIDER)
        jump handler_done

// Makes R31 the handler of the source R30; 0 stands for one that does nothing.
entry gate_handle
        hook call back0, may_handle
        call back1, store_handler
        SWITCH_FILES
        call back0, load_handlers
        SWITCH_FILES
        leave site
vector gate_handle_in_handler
        call back1, store_handler
        call back0, load_handlers
        leave site

routine store_handler, back1 spoils t0..t3
        move t1, R30
        move t2, R31
        or t1, t1, t1, NEEDS(32)
        or t3, t2, t2, NEEDS(32)
        li t0, OSE_TRAP_API_ERROR
        bgeu t1, HANDLER_COUNT, trap_at_site
        beq t3, 0, 2f
        hook call back0, handler_of_entry
        jump 1f
2:      point t2, handler_returns
1:      get_tag t3, t2
        li t0, OSE_TRAP_TYP_MISMATCH
        bne t3, pointer_tag, trap_at_site
        NUMBER_OF(t3, t2)
        bne t3, CODE_DESCRIPTOR, trap_at_site
        index t1, root, t1, 2
        sw t2, t1, AT_HANDLERS
        jump back1

#define EACH_SOURCE(X) X(0); X(1); X(2); X(3); X(4); X(5); X(6)
#define LOAD_HANDLER(source) lw handler_of(source), root, AT_HANDLERS + 4 * source
#define NO_HANDLER(source) sw way_back, root, AT_HANDLERS + 4 * source

routine load_handlers, back0
        EACH_SOURCE(LOAD_HANDLER)
        jump back0

handler start_handlers
        SWITCH_FILES
        li zero, 0
        li in_first_file, 0
        li busy, 0
        li has_divided, 0
        li pointer_tag, POINTER_TAG
        li address_bits, CODE_WORDS - 1
        li t0, POINTER(ROOT_DESCRIPTOR, DATA_BASE)
        set_tag root, t0, pointer_tag
        li t0, 0
        li t1, LAST_ROW
        li t3, FIRST_CONTEXT_ROW
1:      call back1, write_row
        add t1, t1, -1
        bge t1, t3, 1b
        point way_back, handler_returns
        EACH_SOURCE(NO_HANDLER)
        call back0, load_handlers
        lw table, root, AT_HANDLERS_GLOBALS
        lw own_table, root, AT_HANDLERS_TABLE
        lw empty_stack, root, AT_HANDLERS_STACK
        move stack, empty_stack
        move site, way_back
        hook start_handler_locals
handler_locals_started:
        call back0, wipe_handlers_rows
        SWITCH_FILES
        SET_CONTROL(INTERRUPTS)
        jump handlers_started

handler allow_interrupts
        ALLOW_INTERRUPTS(t0)
        leave site

routine resume_interrupts, back0 spoils t1, w0
        ALLOW_INTERRUPTS(t1)
        jump back0

// Only those that some word names can hold anything. A sweep holds interrupts off for this.
routine wipe_handlers_rows, back0
        wipe_rows PROGRAM_ROWS
        wipe_rows SUPPORT_ROWS
        move R39, way_back
        move P30, way_back
        jump back0

// The pins are made safe at once. The first file may be in the middle of a message, so the report
// waits until that has left the kernel.
handler trap_in_handler
        bne in_first_file, 0, trap_in_first_file, LIKELY
        out OSE_PORT_LAMP, zero
        CLEAR_CONTROL(INTERRUPTS)
        SET_CONTROL(RECALL)
        sll t0, t0, 8
        li t1, IN_HANDLER | ENDING_TRAP
        or t0, t0, t1
        sw t0, root, AT_HANDLERS_ENDING
        jump go_back

handler recalled_by_trap
        lw t0, root, AT_HANDLERS_ENDING
        bne t0, 0, finish, UNLIKELY
        jump no_handler_trapped

// A handler's trap outranks any other ending, and its registers take the first file's place.
handler end_handlers
        CLEAR_CONTROL(INTERRUPTS)
        in t2, OSE_PORT_CONTROL         // waits for that
        lw t2, root, AT_HANDLERS_ENDING
        and t2, t2, 255
        bne t2, ENDING_TRAP, handlers_ended
        call back2, exchange_files
        ADDRESS_OF(t0, stack)
        li t1, POINTER(STACK_DESCRIPTOR, 0)
        or stack, t0, t1
        lw t0, root, AT_HANDLERS_ENDING
        sw zero, root, AT_HANDLERS_ENDING
        jump handlers_ended

#define AT_ROW AT_REPLY
#define PASS_ROW(at) \
  lw t1, root, AT_ROW; call back1, read_row; get_tag t2, t0; sw t0, root, at; sw t2, root, at + 4
#define TAKE_ROW(at) \
  lw t0, root, at; lw t2, root, at + 4; set_tag t0, t0, t2; call back1, write_row

// Gives each file the other's registers, but for the kernel's own. Those in memory follow.
routine exchange_files, back2 spoils t0..t2, w0..w2
        li t1, FIRST_CONTEXT_ROW
1:      sw t1, root, AT_ROW
        PASS_ROW(AT_ROW + 4)
        SWITCH_FILES
        PASS_ROW(AT_ROW + 12)
        TAKE_ROW(AT_ROW + 4)
        SWITCH_FILES
        TAKE_ROW(AT_ROW + 12)
        add t1, t1, 1
        srl t2, t1, ROW_BITS
        beq t2, 0, 1b
        lw t0, root, AT_HANDLERS_REGISTERS
        lw t1, root, AT_REGISTERS
        lw t2, root, AT_REGISTERS_END
        sw t0, root, AT_REGISTERS
        sw t1, root, AT_HANDLERS_REGISTERS
        sub t2, t2, t1
        add t2, t2, t0
        sw t2, root, AT_REGISTERS_END
        jump back2
