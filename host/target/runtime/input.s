// Standard input that has reached the board waits in a ring. Only the first file adds to that, from
// serial.s or relay.s; a handler may take from it.
#include "input.h"

        uses calls

entry gate_input
        li number, CALL_INKEY
        hook call back0, require_call
        jump 1f
vector gate_input_in_handler
        lw t0, root, AT_INPUT_DENIED
        beq t0, 0, 1f, LIKELY
        RAISE(NOT_GRANTED)
1:      call back0, take_input
        move R30, t0
        leave site

// Ends a read with the byte t0.
give_byte:
        move t1, P31
        sb t0, t1, 0
        li t0, 1
        move R30, t0
        jump call_done

// These give a byte, or INKEY_NOTHING_YET. The first takes inkey's flags in t1.
routine take_or_peek, back0 takes t1 gives t0 spoils w0..w2
        and w1, t1, INKEY_PEEK
        jump 1f
routine take_input, back0 gives t0 spoils w0..w2
        li w1, 0
1:      lw w2, root, AT_INPUT_OLDEST
        lw w0, root, AT_INPUT_FREE
        li t0, INKEY_NOTHING_YET
        beq w2, w0, announce_input
        lbu t0, root, w2, 0
        bne w1, 0, announce_input
        STEP(w2)
        sw w2, root, AT_INPUT_OLDEST

// If a handler takes the last byte in between, it is called once more, and puts this right.
routine announce_input, back0 spoils w0..w2
        lw w0, root, AT_INPUT_OLDEST
        lw w2, root, AT_INPUT_FREE
        sne w1, w0, w2
        or w1, w1, PUT(OSE_CONSOLE_HAS_ROOM, 1)
        out OSE_PORT_CONSOLE, w1
        jump back0
