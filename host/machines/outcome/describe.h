// Traps and registers in words. It needs only the program and the outcome, whichever machine ran.
#pragma once

#include "machines/outcome/backtrace.h"

// Append "R01 = -50 (8 bits)" and "P05 = element 4 of SINT16[4]".
void describe_integer(GString *out, int number, IntegerState state);
void describe_wide(GString *out, int number, const mpz_t value, int bit);
void describe_pointer(GString *out, int number, PointerState state);

// What a trap means, without its name.
const char *describe_cause(const Program *program, const Outcome *outcome);

// The whole message for a trap, without a final newline. The caller frees it.
char *describe_trap(const Program *program, const Outcome *outcome);

// Such as "thread 2, in compartment 'parser'"; NULL if the program has nothing to tell apart.
char *describe_context(const Program *program, const Outcome *outcome);

// Such as "parse at parser.c:12 [parser]".
void describe_frame(GString *out, const Program *program, const SourceFrame *frame);

// A line for the instruction's function, and for each that it was inlined into. NULL if there is no
// such instruction.
char *describe_place(const Program *program, int instruction);
