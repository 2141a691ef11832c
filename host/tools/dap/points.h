// The client's breakpoints. It sends each group whole: those of a source, the functions, the data.
#pragma once

#include "tools/dap/session.h"

GArray *points_new(void);

// Sets those that came before the program did, and tells the client how they fared.
void points_place_early(Session *s);

// Gives a stopped event the reason and the identifier of the debugger's breakpoint.
void points_explain(const Session *s, int number, json_t *event);

Request request_set_breakpoints, request_set_function_breakpoints, request_set_data_breakpoints;
