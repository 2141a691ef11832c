// The clock, for C.
#include "kernel.h"

entry gate_cycles
vector gate_cycles_in_handler
        in t1, OSE_PORT_CLOCK_HIGH
        in t0, OSE_PORT_CLOCK_LOW
        in t2, OSE_PORT_CLOCK_HIGH
        bne t1, t2, gate_cycles, UNLIKELY
        sll t1, t1, 16
        srl t1, t1, 16
        move R30, t0
        move R31, t1
        leave site

entry gate_khz
vector gate_khz_in_handler
        in t0, OSE_PORT_CLOCK_KHZ
        sll t0, t0, 16
        srl t0, t0, 16
        move R30, t0
        leave site
