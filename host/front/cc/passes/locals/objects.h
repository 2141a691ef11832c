// The runtime's stack of local objects, which are released last in, first out.
#pragma once

#include "front/cc/ir/editor.h"

// An object that stands for a local
typedef struct {
  Value object;
  GPtrArray *releases;
  int64_t size;
  bool needs_zeros; // the program no longer stores them, since the runtime does
} Made;

// Makes it at the editor's place, and releases it before each of the `ends`, which may be NULL.
Made *object_for_local(Editor *editor, Value local, const GPtrArray *ends);
void made_free(void *made);

// Each of these is a call at the editor's place.
Value object_make(Editor *editor, Value bytes, unsigned alignment);
Value objects_mark(Editor *editor);
// Takes a mark or, negated, how many.
Value objects_release(Editor *editor, Value mark);

// Whether the instruction makes an object, or counts them.
bool adds_to_objects(Value in);

// Globals, for the locals that need not be on that stack
Value static_object(const Editor *editor, const char *name, Value contents, unsigned alignment);
Value static_bytes(const Editor *editor, const char *name, int64_t size, unsigned alignment);

// Joins the releases that follow one another.
void objects_join_releases(Editor *editor, Value function);
