// What recovery, threads and compartments promise, on the vm and on the core alike. Only macros,
// since the runtime's assembly and the C library include it too.
#pragma once

#define MAIN_COMPARTMENT 0
#define MOST_COMPARTMENTS 16
#define MOST_CROSSING_ARGUMENTS 9 // words
#define MOST_CROSSING_RESULTS 2

#define MAIN_THREAD 1
#define MAIN_PRIORITY 16
#define HIGHEST_PRIORITY 31
#define LARGEST_THREAD_STACK 32768
#define TICK_SOURCE 6 // of interrupts, once in a millisecond

// What TRY writes after a trap: the compartment, and then places.
#define FAULT_WORDS 16
