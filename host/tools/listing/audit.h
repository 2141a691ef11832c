// Who can call what, and who holds each device, right and quota. It is read from the program
// itself, so it holds whatever tool made that.
#pragma once

#include "program/program.h"

void audit_append(GString *out, const Program *program, bool as_json);
