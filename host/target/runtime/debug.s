// The debugger's stops, and its requests that change a paused program.
#include "monitor.h"

        uses monitor

// Pauses if the host asks, or if the stop lies in the watched span of addresses, which may wrap
// round, and the stack is no deeper than the watched one. Even the shortest loop through here is
// slower than one that the simulator takes for waiting.
entry gate_stop
        in w1, OSE_PORT_RECEIVE
        and w0, w1, NO_BYTE
        beq w0, 0, take_monitor_byte, UNLIKELY
        move t3, site
        hook stop_in_page
stop_found:
        lw t2, root, AT_HIGHEST_STACK
        lw t0, root, AT_WATCH
        lw t1, root, AT_WATCH_SPAN
        sub t0, t3, t0
        bgeu t2, stack, 1f, LIKELY
        or t2, stack, zero
        sw t2, root, AT_HIGHEST_STACK
1:      bltu t0, t1, in_span, UNLIKELY
        leave site
take_monitor_byte:
        out OSE_PORT_RECEIVE, w1
        beq w1, PAUSE, gate_break
        move units_acked, w1
        jump gate_stop
in_span:
        lw t0, root, AT_WATCH_STACK
        bgeu stack, t0, gate_break
        leave site

// The clock runs on, since it cannot be started again from where it was.
entry gate_break
        CLEAR_CONTROL(INTERRUPTS)
        li t0, ENDING_PAUSED
        jump report

// The host keeps its own copy of the stack, and reads only what may have changed.
handler report_stack_pointer
        li t0, 8
        call back0, put_word
        lw t0, root, AT_HIGHEST_STACK
        sw zero, root, AT_HIGHEST_STACK
        call back0, put_word
        or t0, stack, zero
        call back0, put_word
        jump stack_reported

handler other_request
        beq request, PACKET_PATCH, patch
        beq request, PACKET_RETAG, retag
        beq request, PACKET_POKE, poke
        hook handler_request
no_handler_request:
        bne request, PACKET_RESUME, bad_request
        lw t0, word_at, 4
        lw t1, word_at, 8
        sw t8, root, AT_WATCH
        sw t0, root, AT_WATCH_SPAN
        sw t1, root, AT_WATCH_STACK
        call back1, say_ready
        li busy, 0
        hook resume_handler
resume_thread:
        hook allow_interrupts
        leave site

patch:
        beq word_at, payload_end, answer, UNLIKELY
        lw t1, word_at, 0
        lw t0, word_at, 4
        advance word_at, word_at, 8
        point back0, patch
        srl t2, t1, OSE_CODE_BITS
        bne t2, 0, 1f
        set_code t1, t0
1:      lw t2, root, AT_BREAKPOINTS
        and t1, t1, BREAKPOINT_BITS / 8 - 4
        advance t1, root, t1
        advance t1, t1, t2
        sw t0, t1, 0
        jump patch

poke:
        lw t2, word_at, 4
        li t1, PEEK_ROWS
        set_tag t0, t8, t2
        sub t1, address, t1
        bge t1, 0, poke_row
        index t1, root, address, 2
        sw t0, t1, 0
        jump answer
poke_row:
        call back1, write_row
        jump answer

retag:
        li t1, FIRST_REPORTED_ROW
retag_row:
        call back1, read_row
        srl t3, t1, 3
        and t3, t3, 4
        add t3, t3, 4
        lw t3, word_at, t3, 0
        get_tag t2, t0
        srl t3, t3, t1
        bodd t3, 1f
        bgeu t2, pointer_tag, 1f
        set_tag t0, t0, t8
        call back1, write_row
1:      add t1, t1, 1
        srl t2, t1, ROW_BITS
        beq t2, 0, retag_row
        jump answer
