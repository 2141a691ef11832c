// Compare-and-swap, with handlers held off. It takes the pointer in R30, and gives the old value.
#include "kernel.h"

// The hold takes effect while the arguments are fetched.
#define HOLD \
  CLEAR_CONTROL(INTERRUPTS); move t1, R30; move t2, R31; move t3, R32; move t4, R33
#define EXCHANGE(load, store) load t0, t1, 0; bne t0, t2, exchanged, UNLIKELY; store t3, t1, 0

// R31 is the value expected, R32 the new one, and R33 the size.
entry gate_exchange
vector gate_exchange_in_handler
        HOLD
        bne t4, 4, exchange_narrow, UNLIKELY
        EXCHANGE(lw, sw)
exchanged:
        move R30, t0
        hook allow_interrupts
        leave site
exchange_narrow:
        beq t4, 2, 1f
        EXCHANGE(lbu, sb)
        jump exchanged
1:      EXCHANGE(lhu, sh)
        jump exchanged

// The two values have two words each.
entry gate_exchange64
        hook exchange_constant
exchange_memory:
vector gate_exchange64_in_handler
        HOLD
        move t5, R34
        lw t0, t1, 0
        lw t6, t1, 4
        move R31, t6
        bne t0, t2, exchanged, UNLIKELY
        bne t6, t3, exchanged, UNLIKELY
        sw t4, t1, 0
        sw t5, t1, 4
        jump exchanged
