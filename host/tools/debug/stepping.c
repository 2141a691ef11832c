#include "tools/debug/stepping.h"

#include "tools/debug/scope.h"
#include "tools/debug/stops.h"

StepPlan step_plan(const Debuggee *d, guint frame, PlanKind kind, int times) {
  const SourceFrame *source = frame_numbered(d, frame)->source;
  return (StepPlan){kind,
                    d->frames->len - frame,
                    d->calls->len - frame_numbered(d, frame)->call,
                    source->file,
                    source->line,
                    times,
                    kind == PLAN_FINISH ? scope_result_type(d, scope_of_frame(d, frame)) : 0,
                    seen_activity(d)};
}

static bool is_elsewhere(const StepPlan *plan, const Debuggee *d) {
  return seen_activity(d) != plan->activity;
}

// A step past the end of a handler comes to what that had interrupted.
static bool has_arrived(const StepPlan *plan, const Debuggee *d) {
  const SourceFrame *source = frame_numbered(d, 0)->source;
  if (is_elsewhere(plan, d))
    return plan->activity == ACTIVITY_HANDLERS && plan->kind != PLAN_CONTINUE && source->line;
  bool has_left = d->frames->len < plan->frames;
  bool has_moved = source->line != plan->line || source->file != plan->file;
  switch (plan->kind) {
  case PLAN_STEP: return source->line && (has_moved || d->frames->len != plan->frames);
  case PLAN_NEXT:
    return source->line && (has_left || (has_moved && d->frames->len == plan->frames));
  case PLAN_FINISH: return has_left;
  default: return false;
  }
}

bool step_plan_is_done(StepPlan *plan, const Debuggee *d) {
  if (!has_arrived(plan, d))
    return false;
  if (plan->times == 1)
    return true;
  *plan = step_plan(d, 0, plan->kind, plan->times - 1);
  return false;
}

static guint stop_near(const Debuggee *d, int instruction) {
  return MIN(stop_from(d->stops, instruction), d->stops->len - 1);
}

static bool is_same_line(const Debuggee *d, guint first, guint second) {
  int i = stop_numbered(d, first), j = stop_numbered(d, second);
  const Instruction *a = program_at(d->program, i), *b = program_at(d->program, j);
  return a->line == b->line &&
         (!a->line ||
          (a->file == b->file && d->functions.at[i].function == d->functions.at[j].function));
}

// A thread that did not pause may stand anywhere after its line's stop.
static StepRange until_other_line(const Debuggee *d) {
  guint here = stop_from(d->stops, d->halt->outcome->instruction + 1) - 1, first = here,
        last = here;
  while (first > 0 && is_same_line(d, first - 1, here))
    first--;
  while (last + 1 < d->stops->len && is_same_line(d, last + 1, here))
    last++;
  return (StepRange){UNTIL_OUTSIDE, stop_numbered(d, first), .last = stop_numbered(d, last)};
}

static StepRange until_return(const Debuggee *d, const Caller *caller) {
  int stop = stop_numbered(d, stop_near(d, caller->instruction));
  int function = d->functions.at[caller->instruction].function;
  size_t lowered = (size_t)function_frame_words(&d->functions, d->program, stop, false);
  return (StepRange){UNTIL_RETURN, stop, stop, caller->depth - MIN(lowered, caller->depth),
                     function_numbered(&d->functions, function)->is_c};
}

// How many calls may be under way when the plan is done.
static guint most_calls(const StepPlan *plan, const Debuggee *d) {
  if (plan->kind == PLAN_STEP)
    return d->calls->len;
  if (plan->kind == PLAN_NEXT || d->frames->len < plan->frames || plan->frames < 2)
    return plan->calls;
  return d->calls->len - frame_numbered(d, d->frames->len - plan->frames + 1)->call;
}

StepRange step_plan_range(const StepPlan *plan, const Debuggee *d) {
  if (plan->kind == PLAN_CONTINUE)
    return (StepRange){.until = UNTIL_BREAKPOINT};
  if (is_elsewhere(plan, d))
    return (StepRange){.until =
                           plan->activity == ACTIVITY_HANDLERS ? UNTIL_ANY_STOP : UNTIL_AS_BEFORE};
  guint most = most_calls(plan, d);
  return d->calls->len > most
             ? until_return(d, &g_array_index(d->calls, Caller, d->calls->len - most))
             : until_other_line(d);
}
