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

static void find_frames(Debuggee *d) {
  const Halt *halt = d->halt;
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
  g_array_remove_range(d->frames, 0, frames_hidden(d));
  d->is_amid_stores = variable_is_stale(d, ALL_MEMORY);
}

static void forget_frames(Debuggee *d) {
  g_clear_pointer(&d->calls, g_array_unref);
  g_clear_pointer(&d->sources, g_array_unref);
  g_clear_pointer(&d->frames, g_array_unref);
}

void debuggee_halt(Debuggee *d, Halt *halt) {
  d->halt = halt;
  d->halted = seen_activity(d);
  d->hidden_frames = 0;
  find_frames(d);
}

void debuggee_resume(Debuggee *d) {
  d->halt = NULL;
  forget_frames(d);
}

void debuggee_enter(Debuggee *d, const char *function) {
  for (guint frame = 0; frame < d->frames->len && !frame_numbered(d, frame)->call; frame++)
    if (g_str_equal(frame_numbered(d, frame)->source->function, function)) {
      d->hidden_frames += frame;
      g_array_remove_range(d->frames, 0, frame);
      return;
    }
}

static bool has_thread(const Debuggee *d, int number) {
  g_autoptr(GArray) threads = debuggee_threads(d);
  for (guint i = 0; i < threads->len; i++)
    if (g_array_index(threads, LiveThread, i).number == number)
      return true;
  return false;
}

bool debuggee_look_at(Debuggee *d, int activity, GError **error) {
  if (activity == seen_activity(d))
    return true;
  if (!d->halt->look_at(d->halt, activity))
    return has_thread(d, activity)
               ? debugger_fail(error, "Thread %d is in the runtime, where it cannot be seen.",
                               activity)
               : debugger_fail(error, "There is no thread %d.", activity);
  forget_frames(d);
  find_frames(d);
  return true;
}

static int by_number(const void *a, const void *b) {
  int first = ((const LiveThread *)a)->number, second = ((const LiveThread *)b)->number;
  return (first > second) - (first < second);
}

GArray *debuggee_threads(const Debuggee *d) {
  GArray *threads = d->halt->list_threads(d->halt);
  g_array_append_vals(threads, &(LiveThread){.number = ACTIVITY_HANDLERS},
                      d->halted == ACTIVITY_HANDLERS);
  g_array_sort(threads, by_number);
  return threads;
}

void append_thread_state(GString *out, const LiveThread *thread) {
  g_string_append_printf(out, "priority %d, %s", thread->priority,
                         thread->is_waiting ? "waits" : "ready");
  if (thread->owner)
    g_string_append_printf(out, " for thread %d", thread->owner);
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

guint first_frame_with_source(const Debuggee *d) {
  guint frame = 0;
  while (frame + 1 < frame_count(d) && !frame_numbered(d, frame)->source->line)
    frame++;
  return frame;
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
