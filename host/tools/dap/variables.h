// The requests that show and change values.
#pragma once

#include "tools/dap/session.h"

Request request_scopes, request_variables, request_evaluate, request_set_variable,
    request_set_expression, request_data_breakpoint_info;
