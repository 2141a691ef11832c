#include "tools/debug/prompt/contexts.h"

#include "program/compartment.h"
#include "tools/debug/prompt/source.h"
#include "tools/debug/prompt/stack.h"

bool command_thread(Console *console, const char *argument, GError **error) {
  Debuggee *d = &console->debugger->debuggee;
  int number;
  if (!parse_count(argument, 0, seen_activity(d), &number, error) ||
      !debuggee_look_at(d, number, error))
    return false;
  console->selected = first_frame_with_source(d);
  console->list_line = 0;
  show_activity(number);
  SAY("#%u ", console->selected);
  show_call(d, console->selected);
  show_line(console);
  return true;
}

void show_activity(int activity) {
  if (activity == ACTIVITY_HANDLERS)
    SAY("[In an interrupt handler]\n");
  else
    SAY("[In thread %d]\n", activity);
}

bool info_threads(Console *console, const char *argument, GError **error) {
  (void)argument;
  Debuggee *d = &console->debugger->debuggee;
  int seen = seen_activity(d);
  g_autoptr(GArray) threads = debuggee_threads(d);
  for (guint i = 0; i < threads->len; i++) {
    const LiveThread *thread = &g_array_index(threads, LiveThread, i);
    g_autoptr(GString) state = g_string_new(NULL);
    if (thread->number == ACTIVITY_HANDLERS)
      g_string_append(state, "an interrupt handler");
    else
      append_thread_state(state, thread);
    SAY("%c %d (%s) ", thread->number == seen ? '*' : ' ', thread->number, state->str);
    if (debuggee_look_at(d, thread->number, NULL))
      show_call(d, first_frame_with_source(d));
    else
      SAY("in the runtime\n");
  }
  return debuggee_look_at(d, seen, error);
}

static void append_limits(GString *out, const Program *program, int compartment) {
  static const char *const units[GRANT_KINDS] = {[GRANT_HEAP] = "bytes of heap",
                                                 [GRANT_OBJECTS] = "objects",
                                                 [GRANT_STACK] = "bytes of stack",
                                                 [GRANT_CYCLES] = "cycles for a call"};
  for (Grant kind = 0; kind < GRANT_KINDS; kind++) {
    int limit = units[kind] ? compartment_grant(program, compartment, kind) : NOT_STATED;
    if (limit != NOT_STATED)
      g_string_append_printf(out, "; at most %d %s", limit, units[kind]);
  }
}

static void append_files(GString *out, const Program *program, int compartment) {
  g_autofree bool *is_named = g_new0(bool, program->files->len);
  const char *separator = ": ";
  for (int at = program->compartment_at[compartment]; at < compartment_end(program, compartment);
       at++) {
    const Instruction *in = program_at(program, at);
    if (!in->line || is_named[in->file])
      continue;
    is_named[in->file] = true;
    append_printable(g_string_append(out, separator), program_file(program, in->file)->name, -1);
    separator = ", ";
  }
}

bool info_compartments(Console *console, const char *argument, GError **error) {
  (void)argument, (void)error;
  const Program *program = console->d->program;
  for (int i = 0; i < program->compartment_count; i++) {
    g_autofree char *name = compartment_name(program, i);
    GString *out = g_string_new(i == selected_source(console)->compartment ? "* " : "  ");
    append_files(g_string_append(out, name), program, i);
    append_limits(out, program, i);
    say_line(out);
  }
  return true;
}
