// The launch request, as a run of osecpu-sim or osecpu-load.
#pragma once

#include "tools/dap/session.h"

// Runs the session's launch to its end, and gives the exit status. If the request is wrong, that is
// EXIT_NOT_RUN, with an error or with a message on standard error.
int launch_run(Session *s, GError **error);

// The absolute path of its program. The caller frees it.
char *launch_program(const Session *s);
