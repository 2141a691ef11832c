// Changing a register, an element or a variable. The machine's rules hold: a value must fit its
// width, and no number becomes a pointer. One that fails has changed nothing.
#pragma once

#include "tools/debug/values.h"

// Afterwards `target` gives the new value.
bool value_assign(const Debuggee *d, Scope scope, Value *target, const char *source,
                  GError **error);

// The TARGET of "TARGET = VALUE" or "TARGET += VALUE" and the like, or NULL if the text is no
// assignment. The caller frees it.
char *assignment_target(const char *text);

// As value_evaluate(), but the text may be an assignment.
bool value_execute(const Debuggee *d, Scope scope, const char *text, Value *value, GError **error);
