#include "tools/dap/control.h"

#include "machines/outcome/describe.h"
#include "tools/dap/points.h"
#include "tools/dap/stack.h"
#include <string.h>

static void say(Session *s, const char *category, const char *line) {
  output_add(&s->output, category, line, strlen(line));
  output_add(&s->output, category, "\n", 1);
}

static void show_hits(Session *s, const Hits *hits) {
  for (guint i = 0; i < hits->changes->len; i++) {
    const Change *change = &g_array_index(hits->changes, Change, i);
    g_autofree char *line =
        change->after ? g_strdup_printf("%s was %s, and is %s", change->expression, change->before,
                                        change->after)
                      : g_strdup_printf("The frame of %s has returned.", change->expression);
    say(s, "console", line);
  }
  if (hits->bad_test)
    say(s, "console", error_cause(hits->bad_test));
}

static void send_stopped(Session *s, const char *reason, int number, const Hits *hits) {
  const Debuggee *d = s->d;
  json_t *event = json_pack("{ss si sb}", "reason", reason, "threadId",
                            thread_of_activity(d->halted), "allThreadsStopped", true);
  points_explain(s, number, event);
  show_hits(s, hits);
  if (has_trapped(d)) {
    const Outcome *outcome = d->halt->outcome;
    g_autofree char *message = describe_trap(d->program, outcome);
    g_autofree char *headline =
        g_strdup_printf("%s: %s", trap_name(outcome->trap), describe_cause(d->program, outcome));
    say(s, "stderr", message);
    json_object_update_new(event, json_pack("{ss so}", "text", trap_name(outcome->trap),
                                            "description", json_text(headline, -1)));
  }
  output_flush(&s->output, false);
  wire_send_event(&s->wire, "stopped", event);
}

void control_announce(Session *s) {
  static const char *const reasons[] = {[PAUSE_STEP] = "step",
                                        [PAUSE_BREAKPOINT] = "breakpoint",
                                        [PAUSE_WATCHPOINT] = "data breakpoint",
                                        [PAUSE_REMARK] = "breakpoint",
                                        [PAUSE_ASKED] = "pause",
                                        [PAUSE_TRAP] = "exception"};
  const Pause *pause = s->pause;
  debuggee_look_at(s->d, s->d->halted, NULL);
  if (!pause->is_first || pause->cause != PAUSE_STEP) {
    send_stopped(s, reasons[pause->cause], pause->number, &pause->hits);
    return;
  }
  Hits hits =
      breakpoints_check(&s->debugger->breakpoints, s->d); // they were set after this pause began
  output_add(&s->output, "console", hits.logged->str, hits.logged->len);
  if (hits.breakpoint || s->stops_on_entry)
    send_stopped(s, "entry", s->stops_on_entry ? 0 : hits.breakpoint, &hits);
  else
    debugger_run(s->debugger, 0, PLAN_CONTINUE, 1, NULL);
  hits_clear(&hits);
}

// All that a trapped program can do is end.
static bool go_on(Session *s, guint frame, PlanKind kind, GError **error) {
  s->is_configured = true;
  s->ends_run = has_trapped(s->d);
  return s->ends_run || debugger_run(s->debugger, frame, kind, 1, error);
}

bool request_continue(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)arguments;
  json_object_set_new(body, "allThreadsContinued", json_true());
  return go_on(s, 0, PLAN_CONTINUE, error);
}

bool request_next(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)body;
  return stack_look_at_thread(s, arguments, error) &&
         go_on(s, first_frame_with_source(s->d), PLAN_NEXT, error);
}

bool request_step_in(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)body;
  return stack_look_at_thread(s, arguments, error) && go_on(s, 0, PLAN_STEP, error);
}

bool request_step_out(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)body;
  if (!stack_look_at_thread(s, arguments, error))
    return false;
  guint frame = MAX(first_frame_with_source(s->d), 1) - 1;
  return go_on(s, frame, frame + 1 < frame_count(s->d) ? PLAN_FINISH : PLAN_CONTINUE, error);
}

bool request_pause(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)arguments, (void)body, (void)error;
  s->stops_on_entry = true;
  if (!s->pause)
    *s->debugger->handler.wants_pause = true;
  return true;
}

bool request_terminate(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)arguments, (void)body, (void)error;
  return s->ends_run = true;
}

bool request_disconnect(Session *s, json_t *arguments, json_t *body, GError **error) {
  s->is_leaving = true;
  return request_terminate(s, arguments, body, error);
}

bool request_exception_info(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)arguments;
  const Debuggee *d = s->d;
  debuggee_look_at(s->d, d->halted, NULL);
  if (!has_trapped(d))
    return debugger_fail(error, "The program has not trapped.");
  const Outcome *outcome = d->halt->outcome;
  g_autofree char *message = describe_trap(d->program, outcome);
  g_autoptr(json_t) cause = json_text(describe_cause(d->program, outcome), -1);
  json_object_update_new(body,
                         json_pack("{ss sO ss s{ss sO so}}", "exceptionId",
                                   trap_name(outcome->trap), "description", cause, "breakMode",
                                   "unhandled", "details", "typeName", trap_name(outcome->trap),
                                   "message", cause, "stackTrace", json_text(message, -1)));
  return true;
}
