// Follows an address through the whole program, to see how far it gets.
#pragma once

#include "front/cc/ir/editor.h"

typedef enum {
  REACH_PROVED,   // only to accesses that are inside the local
  REACH_UNPROVED, // to others too
  REACH_ESCAPES,  // it may be used after the local's block has ended
} Reach;

// The functions that a call through a pointer may lead to, which the others need.
GPtrArray *escape_find_pointed(const Editor *editor);

Reach reach_of(const Editor *editor, const GPtrArray *pointed, Value local);

// The local, and the values of the same call that may point into it; or NULL if it escapes.
GPtrArray *pointers_into(const Editor *editor, const GPtrArray *pointed, Value local);

// Whether a va_list of the function may be used after it has returned.
bool list_escapes(const Editor *editor, const GPtrArray *pointed, Value function);

// Takes away each parameter's `noescape`, before LLVM uses the same attribute. Only the library's
// are trusted: an address that it does not keep may be stored for the length of the call.
void escape_take_promises(Editor *editor, bool are_trusted);
