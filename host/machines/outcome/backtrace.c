#include "machines/outcome/backtrace.h"

#include "program/compartment.h"
#include "program/word.h"

// A function's return address is in its return register, except while the base is lowered, when it
// is the frame's top word. Returns the call, or -1.
static int caller_in_c(const Program *program, const FunctionMap *functions, const StackView *view,
                       uint32_t in_register, size_t frame_words, Caller *at) {
  if (at->depth > view->stack_words)
    return -1;
  int call =
      view->call_before(view->machine, frame_words ? view->stack[at->depth - 1] : in_register);
  if (call < 0 || !is_word_call(program_at(program, call)->op))
    return -1;
  at->depth += function_frame_words(functions, program, call, true);
  return call;
}

static int caller_by_p30(const Program *program, UnwindRule rule, const StackView *view,
                         bool is_innermost, Caller *at) {
  size_t outer = at->depth += rule.entries;
  if (outer > (size_t)view->saved_count)
    return -1;
  if (rule.return_entry)
    return view->saved[outer - rule.return_entry];
  if (!is_innermost || view->in_p30 < 0)
    return -1;
  return is_system_jump(program_at(program, view->in_p30)) ? view->in_p3b : view->in_p30;
}

GArray *backtrace_callers(const Program *program, const FunctionMap *functions,
                          const StackView *view, const Outcome *outcome, guint most) {
  GArray *callers = g_array_new(false, false, sizeof(Caller));
  size_t frame_words =
      function_frame_words(functions, program, outcome->instruction, view->has_moved_base);
  const Crossing *crossed = NULL;
  int crossings = 0;
  for (Caller at = {outcome->instruction, frame_words}; callers->len < most;) {
    UnwindRule rule = functions->at[at.instruction];
    const FunctionInfo *function = function_numbered(functions, rule.function);
    uint32_t in_register = crossed ? crossed->return_address
                                   : (uint32_t)outcome->integers[function->return_register].value;
    at.instruction = rule.function == TOP_LEVEL ? -1
                     : function->is_c
                         ? caller_in_c(program, functions, view, in_register, frame_words, &at)
                     : crossed ? -1
                               : caller_by_p30(program, rule, view, !callers->len, &at);
    if (at.instruction < 0 && crossings == view->crossing_count)
      break;
    if (at.instruction < 0) {
      crossed = &view->crossings[crossings++];
      at = (Caller){crossed->instruction,
                    crossed->depth +
                        function_frame_words(functions, program, crossed->instruction, true)};
    }
    g_array_append_val(callers, at);
    frame_words = function_frame_words(functions, program, at.instruction, true);
  }
  return callers;
}

int backtrace_copy_calls(const GArray *callers, int *calls) {
  int count = (int)MIN(callers->len, MOST_CALLERS);
  for (int i = 0; i < count; i++)
    calls[i] = g_array_index(callers, Caller, i).instruction;
  return count;
}

void backtrace_find_callers(const Program *program, const StackView *view, Outcome *outcome) {
  g_auto(FunctionMap) functions = function_map_find(program);
  g_autoptr(GArray) callers = backtrace_callers(program, &functions, view, outcome, MOST_CALLERS);
  outcome->caller_count = backtrace_copy_calls(callers, outcome->callers);
}

static void clear_frame(void *frame) {
  g_free(((SourceFrame *)frame)->function);
}

GArray *backtrace_new(void) {
  GArray *frames = g_array_new(false, false, sizeof(SourceFrame));
  g_array_set_clear_func(frames, clear_frame);
  return frames;
}

void backtrace_add(GArray *frames, const Program *program, const FunctionMap *functions,
                   int index) {
  int file = program_at(program, index)->file, line = program_at(program, index)->line;
  int number = functions->at[index].function;
  do {
    const FunctionInfo *function = function_numbered(functions, number);
    g_array_append_vals(
        frames,
        &(SourceFrame){g_strdup(function->name), file, line, compartment_of(program, index)}, 1);
    file = function->call_file;
    line = function->call_line;
    number = function->parent;
  } while (number != TOP_LEVEL);
}

static GArray *frames_of(const Program *program, int instruction, const int *callers, int count) {
  g_auto(FunctionMap) functions = function_map_find(program);
  GArray *frames = backtrace_new();
  if (instruction < 0 || (functions.at[instruction].function == TOP_LEVEL && !count))
    return frames;
  backtrace_add(frames, program, &functions, instruction);
  for (int i = 0; i < count; i++)
    backtrace_add(frames, program, &functions, callers[i]);
  bool has_c = false;
  for (int i = -1; i < count; i++)
    has_c |= function_numbered(&functions, functions.at[i < 0 ? instruction : callers[i]].function)
                 ->is_c;
  while (has_c && frames->len > 1 && !g_array_index(frames, SourceFrame, frames->len - 1).line)
    g_array_set_size(frames, frames->len - 1); // the start-up code
  return frames;
}

GArray *backtrace_frames(const Program *program, const Outcome *outcome) {
  return frames_of(program, outcome->instruction, outcome->callers, outcome->caller_count);
}

GArray *backtrace_frames_of_thread(const Program *program, const ThreadState *thread) {
  return frames_of(program, thread->instruction, thread->callers, thread->caller_count);
}

bool backtrace_is_in_c(const Program *program, const Outcome *outcome) {
  g_auto(FunctionMap) functions = function_map_find(program);
  return function_numbered(&functions, functions.at[outcome->instruction].function)->is_c;
}

int backtrace_blamed(const Program *program, const Outcome *outcome) {
  int at = outcome->instruction;
  for (int i = 0; i < outcome->caller_count && !program_at(program, at)->line; i++)
    at = outcome->callers[i];
  return at;
}
