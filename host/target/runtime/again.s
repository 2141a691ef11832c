// A system call that has to wait does so outside the kernel, in a loop of the support library that
// asks again and again. So the program can be recalled meanwhile. What the call has done so far is
// in arg0 to arg2, which are trusted no more than any other argument.
#include "calls.h"

        uses waiting

entry gate_call_again
        move site, support_return
        hook call back3, open_argument
        move t0, R30
        or t0, t0, zero
        sll number, t0, 16
        srl number, number, 16
        hook call back0, require_call
        bne number, CALL_SLEEP, 1f
        hook sleep_again
1:      move t0, arg2
        and t0, t0, 1
        sw t0, root, AT_FILE_SHIFT
        add t0, number, -CALL_WRITE
        bne t0, CALL_STORAGE - CALL_WRITE, 1f
        hook storage_again
1:      bne t0, 0, start_call
        move t0, arg0
        sh t0, root, AT_WRITTEN
        jump start_call

call_later:
        lw t0, root, AT_FILE_SHIFT
        move arg2, t0
        li busy, 0
        move support_return, site
        point t1, keep_waiting
        hook call_waits
        leave t1
