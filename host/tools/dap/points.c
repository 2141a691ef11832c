#include "tools/dap/points.h"

#include "tools/dap/sources.h"
#include <string.h>

typedef enum { POINT_LINE, POINT_FUNCTION, POINT_DATA } PointKind;

typedef struct {
  PointKind kind;
  json_t *source; // of a line; else NULL
  json_t *wish;   // as the client wrote it
  int id;
  int number; // the debugger's, or 0
} Point;

static void clear_point(void *element) {
  Point *point = element;
  json_decref(point->source);
  json_decref(point->wish);
}

GArray *points_new(void) {
  GArray *points = g_array_new(false, false, sizeof(Point));
  g_array_set_clear_func(points, clear_point);
  return points;
}

static const char *text_in(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text && text[strspn(text, " \t")] ? text : NULL;
}

static char *find_location(const Session *s, const Point *point, GError **error) {
  const char *name;
  int line;
  if (point->kind == POINT_FUNCTION)
    return json_take(point->wish, error, "{ss}", "name", &name) ? g_strstrip(g_strdup(name)) : NULL;
  int file = sources_match(s, point->source);
  if (file < 0)
    debugger_fail(error, "This file is no part of the program.");
  return file >= 0 && json_take(point->wish, error, "{si}", "line", &line)
             ? g_strdup_printf("%s:%" G_GINT64_FORMAT, program_file(s->d->program, file)->name,
                               (int64_t)line + 1 - s->first_line)
             : NULL;
}

static Breakpoint *add_breakpoint(Session *s, const Point *point, GError **error) {
  const char *count = text_in(point->wish, "hitCondition");
  int64_t first_hit = 1;
  if (count &&
      !g_ascii_string_to_signed(count + strspn(count, " "), 10, 1, INT32_MAX, &first_hit, NULL)) {
    debugger_fail(error, "A hit count is a number from 1: the first hit that pauses.");
    return NULL;
  }
  g_autofree char *location = find_location(s, point, error);
  Breakpoint *breakpoint = location ? breakpoint_add(&s->debugger->breakpoints, s->d, location, 0,
                                                     text_in(point->wish, "condition"), false, NULL)
                                    : NULL;
  if (breakpoint) {
    breakpoint->hits_to_pass = (int)first_hit - 1;
    breakpoint->message = g_strdup(text_in(point->wish, "logMessage"));
  } else if (location) {
    debugger_fail(error, "%s",
                  point->kind == POINT_LINE ? "There is no code on this line or after it."
                                            : "The program has no such function or label.");
  }
  return breakpoint;
}

// Its dataId is "ACTIVITY FRAME EXPRESSION".
static Breakpoint *add_watchpoint(Session *s, const Point *point, GError **error) {
  const char *id = text_in(point->wish, "dataId");
  g_auto(GStrv) parts = g_strsplit(id ? id : "", " ", 3);
  if (!s->pause || g_strv_length(parts) < 3) {
    debugger_fail(error, "A data breakpoint is set on a variable, while the program is paused.");
    return NULL;
  }
  uint64_t frame = g_ascii_strtoull(parts[1], NULL, 10);
  if (!debuggee_look_at(s->d, (int)g_ascii_strtoll(parts[0], NULL, 10), error) ||
      (frame >= s->d->frames->len && !debugger_fail(error, "That frame has returned.")))
    return NULL;
  return watchpoint_add(&s->debugger->breakpoints, s->d, scope_of_frame(s->d, frame), parts[2],
                        error);
}

static json_t *place(Session *s, Point *point) {
  if (!s->debugger)
    return json_pack("{si sb ss ss}", "id", point->id, "verified", false, "reason",
                     s->has_launched ? "failed" : "pending", "message",
                     "No program is being debugged.");
  g_autoptr(GError) error = NULL;
  const Breakpoint *breakpoint =
      (point->kind == POINT_DATA ? add_watchpoint : add_breakpoint)(s, point, &error);
  if (!breakpoint)
    return json_pack("{si sb ss ss}", "id", point->id, "verified", false, "reason", "failed",
                     "message", error_cause(error));
  point->number = breakpoint->number;
  json_t *placed = json_pack("{si sb}", "id", point->id, "verified", true);
  if (breakpoint->stops->len) {
    const Instruction *in = stop_instruction(s->d, g_array_index(breakpoint->stops, guint, 0));
    sources_place(s, placed, "source", in->file, in->line);
    json_object_del(placed, "column");
  }
  return placed;
}

void points_place_early(Session *s) {
  for (guint i = 0; i < s->points->len; i++)
    wire_send_event(&s->wire, "breakpoint",
                    json_pack("{ss so}", "reason", "changed", "breakpoint",
                              place(s, &g_array_index(s->points, Point, i))));
}

void points_explain(const Session *s, int number, json_t *event) {
  static const char *const reasons[] = {"breakpoint", "function breakpoint", "data breakpoint"};
  for (guint i = 0; number && i < s->points->len; i++) {
    const Point *point = &g_array_index(s->points, Point, i);
    if (point->number == number)
      json_object_update_new(event, json_pack("{ss s[i]}", "reason", reasons[point->kind],
                                              "hitBreakpointIds", point->id));
  }
}

static bool is_in_group(const Point *point, PointKind kind, const json_t *source) {
  const char *key = text_in(source, "path") ? "path" : "sourceReference";
  return point->kind == kind &&
         (!source || json_equal(json_object_get(source, key), json_object_get(point->source, key)));
}

static bool replace_group(Session *s, PointKind kind, json_t *source, json_t *wishes, json_t *body,
                          GError **error) {
  if (wishes && !json_is_array(wishes))
    return debugger_fail(error, "'breakpoints' must be an array.");
  for (guint i = s->points->len; i-- > 0;) {
    const Point *old = &g_array_index(s->points, Point, i);
    if (!is_in_group(old, kind, source))
      continue;
    if (old->number && s->debugger)
      breakpoint_delete(&s->debugger->breakpoints, old->number, NULL);
    g_array_remove_index(s->points, i);
  }
  json_t *placed = json_array(), *wish;
  size_t index;
  json_array_foreach(wishes, index, wish) {
    Point point = {kind, json_incref(source), json_incref(wish), .id = ++s->last_point};
    json_array_append_new(placed, place(s, &point));
    g_array_append_val(s->points, point);
  }
  json_object_set_new(body, "breakpoints", placed);
  if (s->debugger)
    debugger_heed_breakpoints(s->debugger);
  return true;
}

bool request_set_breakpoints(Session *s, json_t *arguments, json_t *body, GError **error) {
  json_t *source, *wishes = NULL, *lines = NULL, *line;
  if (!json_take(arguments, error, "{so s?o s?o}", "source", &source, "breakpoints", &wishes,
                 "lines", &lines))
    return false;
  if (!text_in(source, "path") && !json_object_get(source, "sourceReference"))
    return debugger_fail(error, "The source has neither a 'path' nor a 'sourceReference'.");
  g_autoptr(json_t) plain = json_array();
  size_t index;
  json_array_foreach(lines, index, line)
      json_array_append_new(plain, json_pack("{sO}", "line", line));
  return replace_group(s, POINT_LINE, source, wishes ? wishes : plain, body, error);
}

bool request_set_function_breakpoints(Session *s, json_t *arguments, json_t *body, GError **error) {
  return replace_group(s, POINT_FUNCTION, NULL, json_object_get(arguments, "breakpoints"), body,
                       error);
}

bool request_set_data_breakpoints(Session *s, json_t *arguments, json_t *body, GError **error) {
  return replace_group(s, POINT_DATA, NULL, json_object_get(arguments, "breakpoints"), body, error);
}
