// Where a program is while its system call waits; see again.s.
#include "support.h"

entry keep_waiting
        gate site, gate_call_again
        jump support_return
