// A sweep that handlers interrupt. One could carry a stale pointer from where the sweep has yet to
// look to where it has been. So meanwhile the core reports each pointer that a handler stores, and
// at the end the handlers' registers are wiped.
#include "interrupts.h"

        uses descriptors

handler begin_sweep
        SET_CONTROL(SWEEPING)
        hook doom_handler_descriptors
        jump sweep_begun

handler check_stored_pointer
        ADDRESS_OF(t2, t5)
        srl t2, t2, 2
        add t2, t2, -DATA_BASE / 4
        index t2, root, t2, 2
        lw t0, t2, 0
        call back0, kill_if_stale
        sw t0, t2, 0
        add t1, t1, 1
        jump run_again

// A handler may have written the word since it was read.
handler replace_stale_word
        CLEAR_CONTROL(INTERRUPTS)
        in t0, OSE_PORT_CONTROL         // waits for that
        lw t0, t10, 0
        call back0, kill_if_stale
        sw t0, t10, 0
        ALLOW_INTERRUPTS(t0)
        jump word_swept

handler end_sweep
        SWITCH_FILES
        lw t0, root, AT_HANDLERS_ENDING // then they are still to be reported
        bne t0, 0, handlers_wiped, UNLIKELY
        call back0, wipe_handlers_rows
handlers_wiped:
        SWITCH_FILES
        CLEAR_CONTROL(SWEEPING)
        hook revive_handler_descriptors
        jump sweep_ended
