// Who is running. A program without threads asks for its thread's number too, to trap if it is in a
// handler.
#include "interrupts.h"
#include "program/contexts.h"

entry gate_self
        li t0, MAIN_THREAD
        move R30, t0
        hook which_thread
        leave site

entry gate_which_file
vector gate_which_file_in_handler
        seq t0, in_first_file, zero
        move R30, t0
        leave site
