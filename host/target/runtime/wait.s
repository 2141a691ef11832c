// Waits for an interrupt. The gate itself runs again and again, so the program can be recalled.
#include "kernel.h"

entry gate_wait
        lw t0, root, AT_HANDLED
        in t1, OSE_PORT_CONTROL
        or t0, t0, t1
        beq t0, 0, 1f, LIKELY
        sw zero, root, AT_HANDLED
        leave site
1:      add t1, site, -1
        jump run_again
