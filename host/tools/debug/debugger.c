#include "tools/debug/debugger.h"

#include "tools/debug/c_variables.h"

enum { HALT_IN_PASSING = -1 }; // a value of `wants_pause`

// False if nobody need know of this halt.
static bool find_cause(Debugger *debugger, Pause *pause) {
  const Debuggee *d = &debugger->debuggee;
  const GArray *changes = pause->hits.changes;
  int at = d->halt->outcome->instruction;
  if (has_trapped(d)) {
    pause->cause = PAUSE_TRAP;
  } else if (pause->hits.breakpoint) {
    pause->cause = PAUSE_BREAKPOINT;
    pause->number = pause->hits.breakpoint;
  } else if (changes->len) {
    pause->cause = PAUSE_WATCHPOINT;
    pause->number = g_array_index(changes, Change, changes->len - 1).number;
  } else if (at > 0 && program_at(d->program, at)->role == ROLE_BREAK) {
    pause->cause = PAUSE_REMARK;
  } else if (*debugger->handler.wants_pause > 0) {
    pause->cause = PAUSE_ASKED;
  }
  return pause->cause != PAUSE_STEP || step_plan_is_done(&debugger->plan, d);
}

static void tell_front_end(Debugger *debugger, Pause *pause) {
  const Debuggee *d = &debugger->debuggee;
  const StepPlan *plan = &debugger->plan;
  pause->is_first = !debugger->has_paused;
  pause->is_in_other_activity = seen_activity(d) != plan->activity;
  pause->is_in_other_frame = d->frames->len != plan->frames || pause->is_in_other_activity;
  pause->has_result = !has_trapped(d) && !pause->is_in_other_activity &&
                      plan->kind == PLAN_FINISH && d->frames->len + 1 == plan->frames &&
                      c_result_value(d, plan->result_type, &pause->result);
  debugger->has_paused = true;
  debugger->has_seen_trap = has_trapped(d);
  debugger->runs_on = false;
  debugger->on_pause(debugger->context, pause);
}

static bool on_halt(HaltHandler *handler, Halt *halt, StepRange *range) {
  Debugger *debugger = (Debugger *)handler;
  Debuggee *d = &debugger->debuggee;
  debuggee_halt(d, halt);
  if (!debugger->has_paused)
    debugger_set_mode(debugger, d->program->wants_fast);
  Pause pause = {.hits = breakpoints_check(&debugger->breakpoints, d)};
  if (pause.hits.logged->len)
    debugger->on_log(debugger->context, pause.hits.logged->str);
  if (find_cause(debugger, &pause))
    tell_front_end(debugger, &pause);
  hits_clear(&pause.hits);
  if (*handler->wants_pause == HALT_IN_PASSING)
    *handler->wants_pause = 0;
  if (debugger->runs_on)
    breakpoints_arm(&debugger->breakpoints, d);
  if (debugger->runs_on)
    *range = breakpoints_are_watching(&debugger->breakpoints) ? (StepRange){.until = UNTIL_ANY_STOP}
                                                              : step_plan_range(&debugger->plan, d);
  debuggee_resume(d);
  return debugger->runs_on;
}

Debugger *debugger_new(Program *program, volatile sig_atomic_t *wants_pause) {
  Debugger *debugger = g_new(Debugger, 1);
  Debuggee debuggee = debuggee_new(program);
  *debugger = (Debugger){{on_halt, wants_pause},
                         debuggee,
                         breakpoints_new(&debuggee),
                         {PLAN_STEP, .times = 1, .activity = MAIN_THREAD}, // to the first line
                         .runs_on = true};
  return debugger;
}

void debugger_free(Debugger *debugger) {
  breakpoints_clear(&debugger->breakpoints);
  debuggee_clear(&debugger->debuggee);
  g_free(debugger);
}

bool debugger_run(Debugger *debugger, guint frame, PlanKind kind, int times, GError **error) {
  const Debuggee *d = &debugger->debuggee;
  if (has_trapped(d))
    return debugger_fail(error,
                         "The program has trapped, and cannot go on. Look around, then quit.");
  if (kind == PLAN_FINISH && frame + 1 == d->frames->len)
    return debugger_fail(error, "This is the outermost frame.");
  debugger->plan = step_plan(d, frame, kind, times);
  return debugger->runs_on = true;
}

void debugger_heed_breakpoints(Debugger *debugger) {
  if (!debugger->debuggee.halt && !*debugger->handler.wants_pause)
    *debugger->handler.wants_pause = HALT_IN_PASSING;
}

void debugger_set_mode(Debugger *debugger, bool is_fast) {
  Debuggee *d = &debugger->debuggee;
  if (!d->halt->set_mode)
    return;
  int seen = seen_activity(d);
  debuggee_look_at(d, d->halted, NULL);
  if (d->is_fast != is_fast)
    d->halt->set_mode(d->halt, is_fast);
  d->is_fast = is_fast;
  debuggee_look_at(d, seen, NULL);
}
