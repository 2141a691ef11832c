// The debugger's core. It prints nothing and reads no commands: a front end, prompt/ or ../dap, is
// told of each pause, asks for values, and says how to go on.
#pragma once

#include "tools/debug/breakpoints.h"
#include "tools/debug/stepping.h"

typedef enum {
  PAUSE_STEP, // also before the first line
  PAUSE_BREAKPOINT,
  PAUSE_WATCHPOINT,
  PAUSE_REMARK, // debugBreakPoint()
  PAUSE_ASKED,
  PAUSE_TRAP,
} PauseCause;

typedef struct {
  PauseCause cause;
  int number; // of the breakpoint or watchpoint
  Hits hits;
  bool is_first, is_in_other_frame, is_in_other_activity;
  bool has_result; // of a function of C that was to finish
  CValue result;
} Pause;

// The program stays paused until this returns. It then runs on if debugger_run() has been called,
// and else it ends.
typedef void PauseHandler(void *context, const Pause *pause);

typedef struct {
  HaltHandler handler; // for the options of the run's services; first, to be cast to a Debugger *
  Debuggee debuggee;
  Breakpoints breakpoints;
  StepPlan plan;
  bool runs_on, has_paused, has_seen_trap;
  PauseHandler *on_pause;                           // the front end sets these three
  void (*on_log)(void *context, const char *lines); // if it gives any breakpoint a message
  void *context;
} Debugger;

// Adds stops to a verified program, which must outlive the debugger. Setting `wants_pause` pauses
// the program.
Debugger *debugger_new(Program *program, volatile sig_atomic_t *wants_pause);
void debugger_free(Debugger *debugger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Debugger, debugger_free)

// Plans how far the program is to run, seen from a frame of the activity that is looked at.
bool debugger_run(Debugger *debugger, guint frame, PlanKind kind, int times, GError **error);

// For a front end that changes the breakpoints while the program runs.
void debugger_heed_breakpoints(Debugger *debugger);

void debugger_set_mode(Debugger *debugger, bool is_fast);
