#include "outcome/backtrace.h"

#include "program/word.h"

static bool is_remark(const Instruction *in, int kind, guint least_numbers) {
  return in->op == OP_REM && in->value == kind && in->items->len >= least_numbers;
}

static int32_t field(const GArray *numbers, guint index) {
  return g_array_index(numbers, int32_t, index);
}

static int scope_at(const Program *program, int index) {
  for (; index >= 0; index--)
    if (is_remark(program_at(program, index), REMARK_IN_SCOPE, 1))
      return field(program_at(program, index)->items, 0);
  return 0;
}

static const GArray *scope_numbered(const Program *program, int number) {
  for (int i = 0; number > 0 && i < program_length(program); i++)
    if (is_remark(program_at(program, i), REMARK_SCOPE, SCOPE_NAME) && --number == 0)
      return program_at(program, i)->items;
  return NULL;
}

// A function's return address is in its link register, except during a call with a frame, when it
// is the frame's top word.
void backtrace_find_callers(const Program *program, const StackView *view, Outcome *outcome) {
  const Instruction *last = program_at(program, outcome->instruction);
  size_t depth = 0,
         frame_words = last->op == OP_WCALLR ? last->constant / 4 : 0; // it has moved the base
  outcome->caller_count = 0;
  for (int at = outcome->instruction; outcome->caller_count < MOST_CALLERS;) {
    const GArray *scope = scope_numbered(program, scope_at(program, at));
    depth += frame_words;
    if (!scope || depth > view->stack_words)
      return;
    uint32_t link = (uint32_t)field(scope, SCOPE_LINK) % REGISTER_COUNT;
    at = view->call_before(view->machine, frame_words ? view->stack[depth - 1]
                                                      : (uint32_t)outcome->integers[link].value);
    if (at < 0 || !is_word_call(program_at(program, at)->op))
      return;
    outcome->callers[outcome->caller_count++] = at;
    frame_words = program_at(program, at)->constant / 4;
  }
}

static char *scope_name(const GArray *scope) {
  GString *name = g_string_new(NULL);
  for (guint i = SCOPE_NAME; i < scope->len; i++)
    g_string_append_c(name, g_ascii_isgraph(field(scope, i)) ? (char)field(scope, i) : '?');
  return g_string_free(name, false);
}

static void append_frames(GArray *frames, const Program *program, int index) {
  int file = program_at(program, index)->file, line = program_at(program, index)->line;
  int number = scope_at(program, index);
  for (const GArray *scope; (scope = scope_numbered(program, number));) {
    SourceFrame frame = {scope_name(scope), file, line};
    g_array_append_val(frames, frame);
    file = field(scope, SCOPE_CALL_FILE);
    line = field(scope, SCOPE_CALL_LINE);
    if (field(scope, SCOPE_PARENT) >= number || (guint)file >= program->files->len)
      break;
    number = field(scope, SCOPE_PARENT);
  }
}

static void clear_frame(void *frame) {
  g_free(((SourceFrame *)frame)->function);
}

GArray *backtrace_frames(const Program *program, const Outcome *outcome) {
  GArray *frames = g_array_new(false, false, sizeof(SourceFrame));
  g_array_set_clear_func(frames, clear_frame);
  append_frames(frames, program, outcome->instruction);
  for (int i = 0; i < outcome->caller_count; i++)
    append_frames(frames, program, outcome->callers[i]);
  while (frames->len > 1 && !g_array_index(frames, SourceFrame, frames->len - 1).line)
    g_array_set_size(frames, frames->len - 1); // the start-up code
  return frames;
}

int backtrace_blamed(const Program *program, const Outcome *outcome) {
  int at = outcome->instruction;
  for (int i = 0; i < outcome->caller_count && !program_at(program, at)->line; i++)
    at = outcome->callers[i];
  return at;
}
