// A page forgets a patch, so the host marks its breakpoints by their addresses' low bits.
#include "kernel.h"

        uses debug

handler stop_in_page
        call back1, look_up_stop
        bodd t1, gate_break, UNLIKELY
        jump stop_found

// Gives the site's linear address in t3, and an odd t1 if that is marked.
routine look_up_stop, back1 gives t1, t3 spoils t0, t2, w0, w1
        move t0, site
        call back0, linear_address
        lw t2, root, AT_BREAKPOINTS
        and t1, t0, BREAKPOINT_BITS - 32
        srl t1, t1, 3
        add t1, t1, t2
        lw t1, root, t1, 0
        move t3, t0
        srl t1, t1, t0
        jump back1
