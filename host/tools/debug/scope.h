// Which variable a name means.
#pragma once

#include "tools/debug/debuggee.h"

// A watchpoint keeps the scope that it was set in, while the program moves on.
typedef struct {
  guint frame;
  int c_scope; // an index into CInfo.scopes
  int file;    // whose globals come first
} Scope;

Scope scope_of_frame(const Debuggee *d, guint frame);

// The innermost variable of C with this name, or -1.
int scope_c_variable(const Debuggee *d, Scope scope, const char *name);

// The indexes, as ints, of the parameters or the locals of C, innermost block first.
GArray *scope_c_variables(const Debuggee *d, Scope scope, bool are_arguments);

// Likewise, the globals.
GArray *scope_c_globals(const Debuggee *d);

// Whether the function was compiled with -g.
bool scope_is_described(const Debuggee *d, Scope scope);

// The function's type of result. It is 0 unless that is known, and will be in the registers.
int scope_result_type(const Debuggee *d, Scope scope);

// The innermost declaration of a register with this name, or NULL.
const RegisterName *scope_register(const Debuggee *d, Scope scope, const char *name);

// Every RegisterName that is visible.
GPtrArray *scope_registers(const Debuggee *d, Scope scope);
