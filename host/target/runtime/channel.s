// The frames that go to the host, at the pace that its credits allow.
#include "kernel.h"

        uses look_up

#define FRAME_START root

// Before a loop that never ends, so that the host sees the last points.
entry gate_flush
        li busy, 1
        call back0, flush
        li busy, 0
        leave site

// Adds t0 with its tag and, if that is at least t6, the descriptor that it names.
routine put_cell, back1 takes t0, t6 spoils t0, t2, t3, w0..w2
        get_tag t2, t0
        move t3, t0
        or t0, t0, zero
        PUT_BYTE(t2)
        call back0, put_word
        bltu t2, t6, cell_put, LIKELY
        LOOK_UP(t3)
        move t0, w1
        move t3, w2
        call back0, put_word
        move t0, t3
        call back0, put_word
cell_put:
        move back0, back1

// Leaves room in the frame for the longest message.
routine make_room, back0 spoils w0..w2
        add w0, root, AT_REPLY - LONGEST_MESSAGE
        bgeu frame_end, w0, flush
        jump back0

// Sends the frame, as soon as the host has room for it.
routine flush, back0 spoils w0..w2
        li points_kind, 0
        add w0, root, AT_FRAME + 1
        bne frame_end, w0, take_credit, LIKELY
        jump back0
take_credit:
        in w1, OSE_PORT_RECEIVE
        and w0, w1, NO_BYTE
        bne w0, 0, check_window, LIKELY
        out OSE_PORT_RECEIVE, w1
        and w0, w1, CREDIT
        beq w0, 0, take_pause, UNLIKELY
        move units_acked, w1
        jump take_credit
take_pause:
        PAUSE_SOON
        jump take_credit
check_window:
        sub w0, units_sent, units_acked
        and w0, w0, CREDIT - 1
        add w0, w0, -WINDOW_UNITS
        bge w0, 0, take_credit, UNLIKELY
        jump send_frame

#include "wire.h"
