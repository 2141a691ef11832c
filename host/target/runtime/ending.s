// How a run ends, and the report of its registers and its stack.
#include "kernel.h"

        uses channel

entry gate_end
        hook may_end
end_of_code:
        li t0, ENDING_END_OF_CODE
        jump finish

entry gate_raise
vector gate_raise_in_handler
        move t0, arg0
        and t0, t0, 255

// Takes the trap in t0. One in the support library belongs to the instruction that called that.
trap_at_site:
        lw t1, root, AT_SUPPORT
        lw t2, root, AT_PROGRAM
        or t3, site, zero
        bgeu t1, t3, 1f
        bltu t2, t3, 1f
        move site, support_return
1:      hook trap_in_handler
trap_in_first_file:
        hook trap_in_context
trap_to_host:
        sll t0, t0, 8
        or t0, t0, ENDING_TRAP

// Takes the ending in t0, with any trap in its second byte.
finish:
        hook end_handlers
handlers_ended:
        and t1, t0, 255
        bne t1, ENDING_TRAP, 1f
        li t1, PUT(OSE_RESTART_FLOAT, 1)
        out OSE_PORT_RESTART, t1
1:      hook report_ending
        out OSE_PORT_CLOCK_HIGH, zero
report:
        li busy, 1
        li t6, OSE_TRAP_TYP_MISMATCH << 8 | ENDING_TRAP
        xor t6, t6, t0
        sll t6, t6, 16
        beq t6, 0, 1f, UNLIKELY         // then any register may be a pointer that has lost its mark
        move t6, pointer_tag
1:      sll t0, t0, 8
        or t0, t0, MESSAGE_END
        call back0, put_word
        or t0, site, zero
        call back0, put_word
        in t0, OSE_PORT_CLOCK_LOW
        call back0, put_word
        in t0, OSE_PORT_CLOCK_HIGH
        call back0, put_word
        hook call back1, report_frames
        lw t4, root, AT_REGISTERS
        lw t5, root, AT_REGISTERS_END
        li t1, FIRST_REPORTED_ROW
        beq t4, t5, report_row
        li t1, FIRST_WIDE_ROW
report_row:
        call back1, read_row
        call back1, put_cell
        add t1, t1, 1
        srl t2, t1, ROW_BITS
        beq t2, 0, report_row
report_digit:
        beq t4, t5, digits_reported
        lw t0, root, t4, 0
        add t4, t4, 4
        call back0, put_word
        call back0, make_room
        jump report_digit
digits_reported:
        hook report_stack_pointer

// For a backtrace, the stack from its top on. A program may have moved that anywhere.
        li t1, POINTER(STACK_DESCRIPTOR, DATA_BASE)
        sub t1, stack, t1
        and t1, t1, ~3
        srl t3, t1, OSE_DATA_BITS
        li t2, DATA_BYTES
        sub t2, t2, t1
        beq t3, 0, 1f
        li t2, 0
1:      move t0, t2
        li t3, MOST_REPORTED_STACK
        bltu t2, t3, 1f
        move t2, t3
1:      add t2, t2, t1
report_stack:
        call back0, put_word
        call back0, make_room
        beq t1, t2, stack_reported
        lw t0, root, t1, 0
        add t1, t1, 4
        jump report_stack
stack_reported:
        call back0, flush
idle:
        hook serve_debugger
        hook await_password
        WAIT_FOR_BYTE(w1)
        out OSE_PORT_RECEIVE, w1
        jump idle

#include "rows.h"
