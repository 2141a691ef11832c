// Whether R30 is a pointer whose object is gone.
#include "kernel.h"

entry gate_is_dead
vector gate_is_dead_in_handler
        move t1, R30
        get_tag t2, t1
        LOOK_UP(t1)
        seq t2, t2, pointer_tag
        xor t0, w1, t1
        srl t0, t0, FIELD_LOW(OSE_PTR_GENERATION)
        sne t0, t0, zero
        and t0, t0, t2
        move R30, t0
        leave site
