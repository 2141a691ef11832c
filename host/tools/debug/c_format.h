// C's types and values as text, much as gdb writes them.
#pragma once

#include "tools/debug/c_value.h"

char *c_type_name(const Debuggee *d, int type);

// The other way round, for a type of the program's or of the language's. -1 if there is none.
int c_type_named(const Debuggee *d, const char *name);

// `letter` is one of gdb's formats, or 0.
void c_append_value(GString *out, const Debuggee *d, const CValue *value, char letter);

// The same, with only the first few parts of a structure or an array.
void c_append_summary(GString *out, const Debuggee *d, const CValue *value, char letter);

// Such as "<optimized out>".
const char *c_absence_text(Absence absence);
