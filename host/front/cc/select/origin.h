// Source lines and scopes, from LLVM's debug locations.
#pragma once

#include "front/cc/select/selector.h"

void origin_start(Selector *s);

// The instruction whose line this one gets, or NULL if it keeps that of the one before.
Value origin_giver(Value instruction);
void origin_follow(Selector *s, Value instruction);
