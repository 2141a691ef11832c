// C's expressions, without assignments and calls, and with gdb's `first@count` for an array.
#pragma once

#include "tools/debug/c_value.h"
#include "tools/debug/scope.h"

bool c_evaluate(const Debuggee *d, Scope scope, const char *text, CValue *value, GError **error);

// Converts it to a type, as a cast does.
bool c_evaluate_as(const Debuggee *d, Scope scope, const char *text, int type, CValue *value,
                   GError **error);

// Evaluates it as the condition of an `if`.
bool c_test(const Debuggee *d, Scope scope, const char *text, bool *holds, GError **error);

// Whether it names a register, or a variable that is not global.
bool c_needs_frame(const Debuggee *d, Scope scope, const char *text);
