// The requests about threads, their frames and their code.
#pragma once

#include "tools/dap/session.h"

// Turns the debuggee to the `threadId` of the arguments.
bool stack_look_at_thread(Session *s, json_t *arguments, GError **error);

Request request_threads, request_stack_trace, request_disassemble;
