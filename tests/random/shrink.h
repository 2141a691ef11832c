// Makes a failing program small enough to read.
#pragma once

#include "program/program.h"

typedef bool StillFails(const Program *program, void *context);

// Returns a verified copy of a failing program from which no instruction can be removed.
// `still_fails` sees only verified programs, but they may loop for ever: it needs a step limit,
// and should count reaching that limit as no failure.
Program *shrink_program(const Program *program, StillFails *still_fails, void *context);
