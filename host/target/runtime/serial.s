// Standard input with no host. The hardware's queue is short, so each byte recalls the program, and
// is moved to the ring. The simulator watches for the words at `await_input` and `input_moved`.
#include "input.h"

        uses input

handler recalled_by_input
        call back0, gather_input
        jump input_gathered

// One byte at a time, so that a library need not read ahead of the line that it edits. R31 tells it
// that nobody else has edited them.
read_serial:
        call back0, take_input
        blt t0, 0, await_input
        li t1, 1
        move R31, t1
        jump give_byte

// Takes the flags in t1.
inkey_serial:
        call back0, take_or_peek
        and t1, t1, INKEY_POLL
        bge t0, 0, 1f
        beq t1, 0, await_input
1:      move R30, t0
        jump call_done

await_input:
        jump call_later

// Moves one byte, if there is one. Any more will recall the program again.
routine gather_input, back0 spoils w0..w2
        lw w2, root, AT_INPUT_FREE
        in w1, OSE_PORT_RECEIVE
        and w0, w1, NO_BYTE
        bne w0, 0, announce_input, LIKELY
        advance w0, root, w2
        sb w1, w0, 0
        STEP(w2)
        lw w0, root, AT_INPUT_OLDEST
        beq w2, w0, ring_is_full, UNLIKELY
        out OSE_PORT_RECEIVE, w1
input_moved:
        sw w2, root, AT_INPUT_FREE
        jump announce_input
ring_is_full:
        li w1, PUT(OSE_CONSOLE_HAS_BYTE, 1)
        out OSE_PORT_CONSOLE, w1
        jump back0
