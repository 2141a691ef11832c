// The running thread's number. A program without threads asks too, to trap if it is in a handler.
#include "kernel.h"
#include "program/contexts.h"

entry gate_self
        li t0, MAIN_THREAD
        move R30, t0
        hook which_thread
        leave site
