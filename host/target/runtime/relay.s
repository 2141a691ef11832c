// Brings a host's standard input to the board unasked, so that it can interrupt. While the host has
// any, it sends PAUSE, which no debugger is there to obey. Each byte from the host recalls the
// program, and the kernel then asks for more if the ring is empty.
#include "input.h"

        uses input

#define word_address t5

handler start_relay
        call back0, announce_input
        jump calls_started

handler recalled_by_host
        in w1, OSE_PORT_RECEIVE
        and w0, w1, NO_BYTE
        bne w0, 0, 2f
        out OSE_PORT_RECEIVE, w1
        and w0, w1, CREDIT
        beq w0, 0, 1f
        move units_acked, w1
        jump 2f
1:      PAUSE_SOON
2:      lw t0, root, AT_WATCH_SPAN
        lw t2, root, AT_INPUT_OLDEST
        lw t4, root, AT_INPUT_FREE
        beq t0, 0, input_gathered
        bne t2, t4, input_gathered
        move word_address, t1
        li busy, 1
        li t0, MESSAGE_INPUT
        PUT_BYTE(t0)
        call back0, flush
        call back2, await_packet
        bne t3, PACKET_FILE, bad_reply
        sw zero, root, AT_WATCH_SPAN
        li busy, 0
        lbu t2, root, AT_REPLY          // how many bytes follow
        advance t3, root, AT_REPLY
        jump 2f
1:      lbu t0, t3, 0
        advance t1, root, t4
        sb t0, t1, 0
        STEP(t4)
2:      advance t3, t3, 1
        add t2, t2, -1
        bge t2, 0, 1b
        sw t4, root, AT_INPUT_FREE
        call back0, announce_input
        move t1, word_address
        jump input_gathered

// What the ring holds comes before what the host still has.
handler read_relayed
        add t2, number, -CALL_READ
        beq t2, 0, 1f
        bne number, CALL_INKEY, ask_host, LIKELY
1:      move t1, R31
        or t1, t1, t1, NEEDS(16)
        sll t1, t1, 16
        srl t1, t1, 16
        beq t2, 0, read_ring
        and t0, t1, ~(INKEY_PEEK | INKEY_POLL)
        bne t0, INKEY_CONSOLE, ask_host
        call back0, take_or_peek
        blt t0, 0, ask_host
        move R30, t0
        jump call_done
read_ring:
        bne t1, 0, ask_host
        call back0, take_input
        blt t0, 0, ask_host
        jump give_byte
