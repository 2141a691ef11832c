#include "tools/debug/prompt/control.h"

#include "tools/debug/format.h"

// False if there is none.
static bool show_breakpoint(const Debuggee *d, const Breakpoint *breakpoint) {
  if (!breakpoint)
    return false;
  if (breakpoint->watches) {
    SAY("Watchpoint %d (%s) = %s\n", breakpoint->number, breakpoint->text, breakpoint->shown);
    return true;
  }
  const Instruction *in = stop_instruction(d, g_array_index(breakpoint->stops, guint, 0));
  GString *out = g_string_new(breakpoint->is_temporary ? "Temporary breakpoint" : "Breakpoint");
  g_string_append_printf(out, " %d (%s", breakpoint->number, breakpoint->text);
  if (breakpoint->condition)
    g_string_append_printf(out, " if %s", breakpoint->condition);
  append_source_place(g_string_append_c(out, ')'), d, in->file, in->line);
  say_line(out);
  return true;
}

// [PLACE] [if CONDITION]
static bool add_breakpoint(Console *console, const char *argument, bool is_temporary,
                           GError **error) {
  g_auto(GStrv) parts = g_regex_split_simple("(?:^|\\s+)if\\b\\s*", argument, G_REGEX_RAW, 0);
  const SourceFrame *source = selected_source(console);
  g_autofree char *location =
      *parts && **parts ? g_strdup(*parts) : g_strdup_printf("%d", source->line);
  return show_breakpoint(console->d, breakpoint_add(&console->debugger->breakpoints, console->d,
                                                    location, source->file,
                                                    *parts ? parts[1] : NULL, is_temporary, error));
}

bool command_break(Console *console, const char *argument, GError **error) {
  return add_breakpoint(console, argument, false, error);
}

bool command_tbreak(Console *console, const char *argument, GError **error) {
  return add_breakpoint(console, argument, true, error);
}

bool command_watch(Console *console, const char *argument, GError **error) {
  return show_breakpoint(console->d, watchpoint_add(&console->debugger->breakpoints, console->d,
                                                    selected_scope(console), argument, error));
}

bool command_delete(Console *console, const char *argument, GError **error) {
  int number;
  return parse_count(argument, 1, 0, &number, error) &&
         breakpoint_delete(&console->debugger->breakpoints, number, error);
}

bool info_breakpoints(Console *console, const char *argument, GError **error) {
  (void)argument;
  const GArray *all = console->debugger->breakpoints.all;
  for (guint i = 0; i < all->len; i++)
    show_breakpoint(console->d, &g_array_index(all, Breakpoint, i));
  return all->len || debugger_fail(error, "There are no breakpoints.");
}

bool command_continue(Console *console, const char *argument, GError **error) {
  return parse_nothing(argument, error) &&
         debugger_run(console->debugger, 0, PLAN_CONTINUE, 1, error);
}

bool command_step(Console *console, const char *argument, GError **error) {
  int times;
  return parse_count(argument, 1, 1, &times, error) &&
         debugger_run(console->debugger, 0, PLAN_STEP, times, error);
}

bool command_next(Console *console, const char *argument, GError **error) {
  int times;
  return parse_count(argument, 1, 1, &times, error) &&
         debugger_run(console->debugger, console->selected, PLAN_NEXT, times, error);
}

bool command_finish(Console *console, const char *argument, GError **error) {
  return parse_nothing(argument, error) &&
         debugger_run(console->debugger, console->selected, PLAN_FINISH, 1, error);
}

bool command_mode(Console *console, const char *argument, GError **error) {
  (void)error;
  if (g_str_equal(argument, "safe") || g_str_equal(argument, "fast"))
    debugger_set_mode(console->debugger, g_str_equal(argument, "fast"));
  else if (*argument)
    SAY("The modes are safe and fast.\n");
  SAY("The mode is %s.\n", console->d->is_fast ? "fast" : "safe");
  return true;
}
