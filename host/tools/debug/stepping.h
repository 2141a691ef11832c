// Running to another line. The machine runs by itself until it leaves the line, or until a call
// returns, so a step costs a few round trips however long it takes.
#pragma once

#include "tools/debug/debuggee.h"

typedef enum { PLAN_CONTINUE, PLAN_STEP, PLAN_NEXT, PLAN_FINISH } PlanKind;

// How far the user wants the program to run, and the frame that it started in.
typedef struct {
  PlanKind kind;
  guint frames, calls; // counted from the outermost
  int file, line;
  int times;
  int result_type; // of the C function that is to finish
  int activity;    // it stays with that, whatever else runs meanwhile
} StepPlan;

StepPlan step_plan(const Debuggee *d, guint frame, PlanKind kind, int times);

// Call it once at each halt.
bool step_plan_is_done(StepPlan *plan, const Debuggee *d);

// What to ask of the machine next.
StepRange step_plan_range(const StepPlan *plan, const Debuggee *d);
