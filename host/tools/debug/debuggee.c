#include "tools/debug/debuggee.h"

#include "tools/debug/stops.h"

Debuggee debuggee_new(Program *program) {
  program->c_info = program->c_info ? program->c_info : c_info_new();
  GArray *stops = stops_add(program);
  return (Debuggee){program, function_map_find(program), program->c_info,
                    program->c_info->types->len, .stops = stops};
}

void debuggee_clear(Debuggee *d) {
  function_map_clear(&d->functions);
  g_array_unref(d->stops);
}

void debuggee_halt(Debuggee *d, Halt *halt) {
  d->halt = halt;
  const StackView *stack = &halt->stack; // it may hold anything
  guint most = stack->stack_words + stack->saved_count + 2 * stack->crossing_count + MOST_CALLERS;
  d->calls = backtrace_callers(d->program, &d->functions, &halt->stack, halt->outcome, most);
  int at = halt->outcome->instruction;
  Caller innermost = {at,
                      function_frame_words(&d->functions, d->program, at, stack->has_moved_base)};
  g_array_prepend_val(d->calls, innermost);
  d->sources = backtrace_new();
  d->frames = g_array_new(false, false, sizeof(Frame));
  for (guint call = 0; call < d->calls->len; call++) {
    backtrace_add(d->sources, d->program, &d->functions,
                  g_array_index(d->calls, Caller, call).instruction);
    while (d->frames->len < d->sources->len)
      g_array_append_vals(d->frames, &(Frame){.call = call}, 1);
  }
  for (guint i = 0; i < d->frames->len; i++)
    g_array_index(d->frames, Frame, i).source = &g_array_index(d->sources, SourceFrame, i);
  d->is_amid_stores = variable_is_stale(d, ALL_MEMORY);
}

void debuggee_resume(Debuggee *d) {
  d->halt = NULL;
  g_clear_pointer(&d->calls, g_array_unref);
  g_clear_pointer(&d->sources, g_array_unref);
  g_clear_pointer(&d->frames, g_array_unref);
}

bool debugger_fail(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return fail(error, "the debugger", "%s", sentence);
}

guint frame_count(const Debuggee *d) {
  guint count = d->frames->len;
  while (count > 1 && !frame_numbered(d, count - 1)->source->line)
    count--;
  return count;
}

bool frame_is_in_c(const Debuggee *d, guint frame) {
  int function = function_owning(&d->functions, call_of(d, frame)->instruction);
  return function_numbered(&d->functions, function)->is_c;
}

// The compiler counted the instructions without the stops.
int call_point(const Debuggee *d, guint call) {
  int instruction = g_array_index(d->calls, Caller, call).instruction;
  return 2 * (instruction - (int)stop_from(d->stops, instruction)) + (call > 0);
}

bool variable_is_stale(const Debuggee *d, int index) {
  const CVariable *variable = C_AT(d->c, variables, CVariable, index);
  for (int i = 0; i < variable->places; i++) {
    const CPlace *place = C_AT(d->c, places, CPlace, variable->first_place + i);
    guint calls = place->kind != PLACE_STALE ? 0 : index == ALL_MEMORY ? 1 : d->calls->len;
    for (guint call = 0; call < calls; call++)
      if (place->first <= call_point(d, call) && call_point(d, call) < place->end)
        return true;
  }
  return false;
}
