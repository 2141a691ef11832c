#include "tools/debug/breakpoints.h"

#include "tools/debug/c_expression.h"
#include "tools/debug/c_format.h"
#include "tools/debug/locations.h"
#include "tools/debug/stops.h"
#include <string.h>

static void clear_breakpoint(void *element) {
  Breakpoint *breakpoint = element;
  g_free(breakpoint->text);
  g_array_unref(breakpoint->stops);
  g_free(breakpoint->condition);
  g_free(breakpoint->message);
  snapshot_clear(&breakpoint->seen);
  g_free(breakpoint->shown);
}

Breakpoints breakpoints_new(const Debuggee *d) {
  Breakpoints breakpoints = {g_array_new(false, false, sizeof(Breakpoint)),
                             .is_armed = g_new0(bool, d->stops->len)};
  g_array_set_clear_func(breakpoints.all, clear_breakpoint);
  return breakpoints;
}

void breakpoints_clear(Breakpoints *breakpoints) {
  g_array_unref(breakpoints->all);
  g_free(breakpoints->is_armed);
}

static Breakpoint *breakpoint_at(const Breakpoints *breakpoints, guint index) {
  return &g_array_index(breakpoints->all, Breakpoint, index);
}

// The index of the first breakpoint at a stop from `index` on, or the number of breakpoints.
static guint breakpoint_from(const Breakpoints *breakpoints, guint index, guint stop) {
  for (; index < breakpoints->all->len; index++) {
    const GArray *stops = breakpoint_at(breakpoints, index)->stops;
    for (guint i = 0; i < stops->len; i++)
      if (g_array_index(stops, guint, i) == stop)
        return index;
  }
  return index;
}

// A stop that is a break in the program stays one.
void breakpoints_arm(Breakpoints *breakpoints, const Debuggee *d) {
  if (!breakpoints->have_changed)
    return;
  g_autofree bool *is_wanted = g_new0(bool, d->stops->len);
  for (guint index = 0; index < breakpoints->all->len; index++) {
    const GArray *stops = breakpoint_at(breakpoints, index)->stops;
    for (guint i = 0; i < stops->len; i++)
      is_wanted[g_array_index(stops, guint, i)] = true;
  }
  for (guint stop = 0; stop < d->stops->len; stop++)
    if (is_wanted[stop] != breakpoints->is_armed[stop] &&
        stop_instruction(d, stop)->role != ROLE_BREAK)
      d->halt->set_breakpoint(d->halt, stop_numbered(d, stop),
                              breakpoints->is_armed[stop] = is_wanted[stop]);
  breakpoints->have_changed = false;
}

static Breakpoint *add(Breakpoints *breakpoints, Breakpoint breakpoint) {
  breakpoint.number = ++breakpoints->last_number;
  g_array_append_val(breakpoints->all, breakpoint);
  breakpoints->have_changed = true;
  return breakpoint_at(breakpoints, breakpoints->all->len - 1);
}

static void remove_at(Breakpoints *breakpoints, guint index) {
  g_array_remove_index(breakpoints->all, index);
  breakpoints->have_changed = true;
}

Breakpoint *breakpoint_add(Breakpoints *breakpoints, const Debuggee *d, const char *location,
                           int usual_file, const char *condition, bool is_temporary,
                           GError **error) {
  GArray *stops = location_stops(d, location, usual_file, error);
  return stops ? add(breakpoints,
                     (Breakpoint){
                         .text = g_strdup(location), stops, g_strdup(condition), is_temporary})
               : NULL;
}

static char *text_of(const Debuggee *d, const CValue *value) {
  GString *text = g_string_new(NULL);
  c_append_value(text, d, value, 0);
  return g_string_free(text, false);
}

Breakpoint *watchpoint_add(Breakpoints *breakpoints, const Debuggee *d, Scope scope,
                           const char *expression, GError **error) {
  CValue value;
  if (!c_evaluate(d, scope, expression, &value, error))
    return NULL;
  guint depth = c_needs_frame(d, scope, expression) ? d->frames->len - scope.frame : 0;
  return add(breakpoints, (Breakpoint){.text = g_strdup(expression),
                                       g_array_new(false, false, sizeof(int)),
                                       .watches = true,
                                       snapshot_take(d, &value),
                                       text_of(d, &value),
                                       depth,
                                       scope,
                                       seen_activity(d)});
}

bool breakpoint_delete(Breakpoints *breakpoints, int number, GError **error) {
  guint before = breakpoints->all->len;
  for (guint i = before; i-- > 0;)
    if (!number || breakpoint_at(breakpoints, i)->number == number)
      remove_at(breakpoints, i);
  return !number || breakpoints->all->len < before ||
         debugger_fail(error, "There is no breakpoint %d.", number);
}

bool breakpoints_are_watching(const Breakpoints *breakpoints) {
  for (guint i = 0; i < breakpoints->all->len; i++)
    if (breakpoint_at(breakpoints, i)->watches)
      return true;
  return false;
}

static void check_watchpoint(Breakpoints *breakpoints, const Debuggee *d, guint index,
                             GArray *changes) {
  Breakpoint *watchpoint = breakpoint_at(breakpoints, index);
  if (watchpoint->depth && watchpoint->activity != seen_activity(d))
    return;
  if (watchpoint->depth > d->frames->len) {
    g_array_append_vals(changes,
                        &(Change){watchpoint->number, .expression = g_strdup(watchpoint->text)}, 1);
    remove_at(breakpoints, index);
    return;
  }
  watchpoint->scope.frame = watchpoint->depth ? d->frames->len - watchpoint->depth : 0;
  CValue value;
  if (!c_evaluate(d, watchpoint->scope, watchpoint->text, &value, NULL))
    return;
  g_auto(Snapshot) now = snapshot_take(d, &value);
  if (now.is_optimised_out || snapshot_equals(&now, &watchpoint->seen))
    return;
  Change change = {watchpoint->number, g_strdup(watchpoint->text), watchpoint->shown,
                   text_of(d, &value)};
  g_array_append_val(changes, change);
  watchpoint->shown = g_strdup(change.after);
  Snapshot before = watchpoint->seen;
  watchpoint->seen = now;
  now = before;
}

static void append_message(GString *out, const Debuggee *d, const char *message) {
  for (const char *open, *close; (open = strchr(message, '{')) && (close = strchr(open, '}'));
       message = close + 1) {
    g_autofree char *expression = g_strndup(open + 1, close - open - 1);
    g_autoptr(GError) error = NULL;
    CValue value;
    g_string_append_len(out, message, open - message);
    if (c_evaluate(d, scope_of_frame(d, 0), expression, &value, &error))
      c_append_value(out, d, &value, 0);
    else
      g_string_append_printf(out, "<%s>", error_cause(error));
  }
  g_string_append_printf(out, "%s\n", message);
}

// One that cannot be evaluated holds.
static bool holds(const Breakpoint *breakpoint, const Debuggee *d, GError **error) {
  bool is_true;
  return !breakpoint->condition ||
         !c_test(d, scope_of_frame(d, 0), breakpoint->condition, &is_true, error) || is_true;
}

static void find_hit(Breakpoints *breakpoints, Debuggee *d, Hits *hits) {
  guint stop = stop_from(d->stops, d->halt->outcome->instruction);
  for (guint i = 0; (i = breakpoint_from(breakpoints, i, stop)) < breakpoints->all->len; i++) {
    Breakpoint *breakpoint = breakpoint_at(breakpoints, i);
    if (hits->breakpoint && !breakpoint->message)
      continue;
    debuggee_enter(d, breakpoint->text);
    if (!holds(breakpoint, d, breakpoint->message || hits->bad_test ? NULL : &hits->bad_test))
      continue;
    if (breakpoint->hits_to_pass) {
      breakpoint->hits_to_pass--;
    } else if (breakpoint->message) {
      append_message(hits->logged, d, breakpoint->message);
    } else {
      hits->breakpoint = breakpoint->number;
      if (breakpoint->is_temporary)
        remove_at(breakpoints, i--);
    }
  }
}

static void clear_change(void *element) {
  Change *change = element;
  g_free(change->expression);
  g_free(change->before);
  g_free(change->after);
}

Hits breakpoints_check(Breakpoints *breakpoints, Debuggee *d) {
  Hits hits = {.changes = g_array_new(false, false, sizeof(Change)), .logged = g_string_new(NULL)};
  g_array_set_clear_func(hits.changes, clear_change);
  if (has_trapped(d))
    return hits;
  for (guint i = breakpoints->all->len; i--;)
    if (breakpoint_at(breakpoints, i)->watches)
      check_watchpoint(breakpoints, d, i, hits.changes);
  find_hit(breakpoints, d, &hits);
  return hits;
}

void hits_clear(Hits *hits) {
  g_array_unref(hits->changes);
  g_clear_error(&hits->bad_test);
  g_string_free(hits->logged, true);
}
