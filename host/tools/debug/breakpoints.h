// A breakpoint is a set of stops where the program always pauses. A watchpoint has no stops; while
// there is one, the program pauses at them all.
#pragma once

#include "tools/debug/c_snapshot.h"
#include "tools/debug/scope.h"

typedef struct {
  int number;
  char *text;      // the location or the watched expression, as it was given
  GArray *stops;   // int: indexes into Debuggee.stops
  char *condition; // or NULL
  bool is_temporary;
  int hits_to_pass; // before it first pauses
  char *message;    // it logs this and does not pause, with each {EXPRESSION} as its value; or NULL

  // Of a watchpoint
  bool watches;
  Snapshot seen;
  char *shown; // that value as text
  guint depth; // its frame, counted from the outermost; 0 for a global
  Scope scope;
  int activity; // whose frame that is
} Breakpoint;

typedef struct {
  GArray *all; // Breakpoint
  int last_number;
  bool *is_armed; // for each stop, as the machine has it
  bool have_changed;
} Breakpoints;

// A watchpoint that has fired.
typedef struct {
  int number;
  char *expression;
  char *before, *after; // NULL if its frame has returned, and so it is deleted
} Change;

// What the breakpoints make of a halt.
typedef struct {
  int breakpoint;   // the number of the first whose condition holds, or 0
  GArray *changes;  // Change, the newest watchpoint's first
  GError *bad_test; // why that condition could not be evaluated, and so holds; or NULL
  GString *logged;
} Hits;

Breakpoints breakpoints_new(const Debuggee *d);
void breakpoints_clear(Breakpoints *breakpoints);

// What these two return lasts until the next change to the breakpoints. Only the second needs the
// program to be halted.
Breakpoint *breakpoint_add(Breakpoints *breakpoints, const Debuggee *d, const char *location,
                           int usual_file, const char *condition, bool is_temporary,
                           GError **error);
Breakpoint *watchpoint_add(Breakpoints *breakpoints, const Debuggee *d, Scope scope,
                           const char *expression, GError **error);

// Number 0 is all of them.
bool breakpoint_delete(Breakpoints *breakpoints, int number, GError **error);

// Tells the halted machine of any changes.
void breakpoints_arm(Breakpoints *breakpoints, const Debuggee *d);

bool breakpoints_are_watching(const Breakpoints *breakpoints);

// A temporary breakpoint that is hit is used up.
Hits breakpoints_check(Breakpoints *breakpoints, Debuggee *d);
void hits_clear(Hits *hits);
