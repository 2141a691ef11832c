// The debugger's stops in a handler. The first file may be using the cable, so the handler stands
// aside until that has left the kernel. No word of the program runs meanwhile, and no other handler.
// The first file then reports the handler's registers, and lets it go on where it was.
#include "interrupts.h"
#include "monitor.h"

#define STANDS_ASIDE (IN_HANDLER | ENDING_PAUSED) // these two are values of AT_HANDLERS_ENDING
#define IS_REPORTED (IN_HANDLER | ENDING_ASKED)

// The watched span counts only if the watched stack is odd. Otherwise a step of a thread would
// never end, as a timer has come again by the end of each pause.
vector gate_stop_in_handler
        move t3, site
        li t1, 0
        hook call back1, look_up_stop
        bodd t1, gate_break_in_handler, UNLIKELY
        lw t0, root, AT_WATCH
        lw t1, root, AT_WATCH_SPAN
        lw t2, root, AT_WATCH_STACK
        sub t0, t3, t0
        bgeu t0, t1, 1f, LIKELY
        bodd t2, in_handlers_span
1:      leave site
in_handlers_span:
        ADDRESS_OF(t0, stack)
        ADDRESS_OF(t2, t2)
        bltu t0, t2, 1b

vector gate_break_in_handler
        CLEAR_CONTROL(INTERRUPTS)
        SET_CONTROL(RECALL)
        li t0, STANDS_ASIDE
        sw t0, root, AT_HANDLERS_ENDING
        beq has_divided, 0, go_back
        RESTORE_DIVIDER(saved_quotient, saved_remainder, t0, t1)
        li has_divided, 0
        CLEAR_CONTROL(DIVIDER)
        jump go_back

// From now on it is as if the handler had come at the word t1. The host finds that in AT_WATCH.
handler recalled_by_pause
        lw t0, root, AT_HANDLERS_ENDING
        li t2, STANDS_ASIDE
        bne t0, t2, no_handler_paused, LIKELY
        get_high t2
        sw t1, root, AT_WATCH
        sw t2, root, AT_WATCH_SPAN
        SWITCH_FILES
        lw interrupted, root, AT_WATCH
        lw saved_high, root, AT_WATCH_SPAN
        SWITCH_FILES
        li t0, IS_REPORTED
        sw t0, root, AT_HANDLERS_ENDING
        call back2, exchange_files
        li t0, STANDS_ASIDE
        jump report

handler handler_request
        bne request, PACKET_EXCHANGE, no_handler_request
        call back2, exchange_files
        jump answer

// The recall may have had other causes too, so it is made again.
handler resume_handler
        lw t0, root, AT_HANDLERS_ENDING
        li t2, IS_REPORTED
        bne t0, t2, resume_thread
        call back2, exchange_files
        SWITCH_FILES
        sw zero, root, AT_HANDLERS_ENDING
        ALLOW_INTERRUPTS(t0)
        SET_CONTROL(RECALL)
        leave site
