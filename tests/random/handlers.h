// Handlers that work hard and change nothing that the program can see. Each checks its own results,
// and traps if one is wrong.
#pragma once

#include "program/program.h"

// In a program with no wide integers, this source's handler makes so many locals. Enough of those
// recall the program to sweep.
enum { SOURCE_OF_LOCALS = 6 };
#define LOCALS_PER_RUN 100

// A copy of the program that first sets a handler for each source.
Program *with_handlers(const Program *program);
