// Makes the core itself wait in a sleep. Otherwise only the host does, and the program runs ahead,
// which would show on its devices.
#include "calls.h"

        uses calls

#define milliseconds t0 // that are left
#define counted t2      // the cycle up to which they have been counted

handler after_sending
        bne number, CALL_SLEEP, call_sent, LIKELY
wait_in_sleep:
        move milliseconds, R32
        in t1, OSE_PORT_CLOCK_LOW       // for one cycle, a carry may be missing
        in counted, OSE_PORT_CLOCK_LOW
        sub t3, counted, t1
        bge t3, 0, count_milliseconds, LIKELY
        move counted, t1
        jump count_milliseconds

handler sleep_again
        move milliseconds, arg0
        move counted, arg1
count_milliseconds:
        or milliseconds, milliseconds, zero
        or counted, counted, zero
        in t1, OSE_PORT_CLOCK_KHZ
        in t3, OSE_PORT_CLOCK_LOW
        sub t3, t3, counted
next_millisecond:
        beq milliseconds, 0, call_done, UNLIKELY
        blt t3, t1, sleep_on, LIKELY
        add milliseconds, milliseconds, -1
        add counted, counted, t1
        sub t3, t3, t1
        jump next_millisecond
sleep_on:
        move arg0, milliseconds
        move arg1, counted
        jump call_later
