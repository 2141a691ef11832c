// Threads and their scheduler.
#pragma once

#include "machines/vm/machine.h"

// Makes the running activity the main thread.
void threads_start(Machine *m);
void threads_clear(Machine *m);

// Or NULL.
Thread *thread_numbered(const Machine *m, int number);

// The services from SPAWN to TICKS.
bool threads_serve(Machine *m, Service service);

// Counts a tick against the cycle quotas, and ends the running thread's turn.
void threads_tick(Machine *m);

// Lets the first thread that is ready run. False if none is.
bool threads_choose(Machine *m);

// When the first of the system calls that are under way will be over, or UINT64_MAX.
uint64_t threads_next_reply(const Machine *m);

// Whether time alone can make a thread ready.
bool threads_wait_for_time(const Machine *m);

// Ends the run with DEADLOCK, and says where each thread waits.
bool threads_report_deadlock(Machine *m);
