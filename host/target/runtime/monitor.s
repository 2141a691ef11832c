// Lets the host read the memory and the registers: for the debugger, and to say after a trap where
// each context was.
#include "monitor.h"

handler serve_debugger
await_request:
        WAIT_FOR_BYTE(w1)
        and w0, w1, CREDIT
        beq w1, PAUSE, 1f
        beq w0, 0, read_request
        move units_acked, w1
1:      out OSE_PORT_RECEIVE, w1
        jump await_request
read_request:
        advance word_at, root, AT_REPLY
        move t1, word_at
        li t2, MOST_REPLY_WORDS
        call back1, get_packet
        bne t0, 0, bad_request
        move payload_end, t1
        srl address, t3, FIELD_LOW(PACKET_ADDRESS)
        and request, t3, FIELD_ONES(PACKET_KIND)
        lw t8, word_at, 0
        beq request, PACKET_PEEK, peek
        hook other_request

// The host will find the board silent.
bad_request:
        hook await_password
        WAIT_FOR_BYTE(w1)
        out OSE_PORT_RECEIVE, w1
        jump bad_request

peek:
        beq t8, 0, answer, UNLIKELY
        li t1, PEEK_ROWS
        sub t1, address, t1
        bge t1, 0, peek_row
        lw t0, root, address, 2
        jump peeked
peek_row:
        call back1, read_row
peeked:
        move t6, pointer_tag
        call back1, put_cell
        call back0, make_room
        add address, address, 1
        add t8, t8, -1
        jump peek

answer:
        call back1, say_ready
        jump await_request

routine say_ready, back1 spoils t0, w0..w2
        li t0, MESSAGE_READY
        PUT_BYTE(t0)
        move back0, back1
        jump flush
