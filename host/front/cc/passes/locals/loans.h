#pragma once

#include "front/cc/ir/editor.h"

// A loan lasts for one call. Makes each just before a call that takes it, and ends it just after.
// Locals must be in registers. Fails if a loan is used in any other way.
bool loans_end_with_calls(Editor *editor, GError **error);
