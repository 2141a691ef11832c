// The requests that run, pause and end the program, and the event that says why it has paused.
#pragma once

#include "tools/dap/session.h"

// Says why the program has paused. The first pause is passed over unless there is a reason for it.
void control_announce(Session *s);

Request request_continue, request_next, request_step_in, request_step_out, request_pause,
    request_terminate, request_disconnect, request_exception_info;
