#include "machines/outcome/functions.h"

#include "program/print.h"
#include "program/word.h"

enum { UNREACHED = -1, DEEPEST_INLINING = 100 };

static bool is_remark(const Instruction *in, int kind, guint least_numbers) {
  return in->op == OP_REM && in->value == kind && in->items->len >= least_numbers;
}

static void add_scope(FunctionMap *functions, const Program *program, const GArray *numbers) {
  const int32_t *fields = &g_array_index(numbers, int32_t, 0);
  GString *name = g_string_new(NULL);
  for (guint i = SCOPE_NAME; i < MIN(numbers->len, SCOPE_NAME + LONGEST_SHOWN_NAME); i++)
    g_string_append_c(name, g_ascii_isgraph(fields[i]) ? (char)fields[i] : '?');
  bool is_inlined = (guint)fields[SCOPE_PARENT] < functions->all->len &&
                    (guint)fields[SCOPE_CALL_FILE] < program->files->len &&
                    function_numbered(functions, fields[SCOPE_PARENT])->depth < DEEPEST_INLINING;
  FunctionInfo function = {g_string_free(name, false),
                           UNREACHED,
                           is_inlined ? fields[SCOPE_PARENT] : TOP_LEVEL,
                           fields[SCOPE_CALL_FILE],
                           fields[SCOPE_CALL_LINE],
                           (int)((uint32_t)fields[SCOPE_RETURN_REGISTER] % REGISTER_COUNT),
                           .is_c = true};
  function.depth = function_numbered(functions, function.parent)->depth + 1;
  g_array_append_val(functions->all, function);
}

static void place_scopes(FunctionMap *functions, const Program *program) {
  guint scope = TOP_LEVEL, lowered = 0;
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    if (is_remark(in, REMARK_IN_SCOPE, 1)) {
      scope = g_array_index(in->items, int32_t, 0);
      lowered = in->items->len > 1 ? g_array_index(in->items, int32_t, 1) : 0;
    }
    functions->at[i].lowered = (int)MIN(lowered, LARGEST_FRAME);
    functions->at[i].function = scope < functions->all->len ? (int)scope : TOP_LEVEL;
    for (int number = functions->at[i].function; number && is_executable(in);) {
      FunctionInfo *function = &g_array_index(functions->all, FunctionInfo, number);
      number = function->entry == UNREACHED ? function->parent : TOP_LEVEL;
      function->entry = function->entry == UNREACHED ? i : function->entry;
    }
  }
}

// The jump of the call that starts here, or NULL.
static const Instruction *call_at(const Program *program, int index) {
  const Instruction *in = program_at(program, index);
  if (in->op != OP_PLIMM || in->dest != P30)
    return NULL;
  int next = next_executable(program, index);
  bool is_call = next < program_length(program) && is_jump(program_at(program, next));
  return is_call ? program_at(program, next) : NULL;
}

static UnwindRule rule_after(UnwindRule rule, const Instruction *in) {
  if (in->op == OP_ENTER || in->op == OP_PPUSH) {
    rule.entries++;
    if (!rule.return_entry && (in->op == OP_ENTER || in->pointer == P30))
      rule.return_entry = rule.entries;
  } else if ((in->op == OP_LEAVE || in->op == OP_PPOP) && rule.entries) {
    rule.entries--;
    rule.return_entry = rule.return_entry > rule.entries ? 0 : rule.return_entry;
  }
  return rule;
}

// Gives a function all that can be reached from its entry and has no function yet.
static void walk(FunctionMap *functions, const Program *program, int entry) {
  g_autoptr(GArray) pending = g_array_append_val(g_array_new(false, false, sizeof(int)), entry);
  for (guint done = 0; done < pending->len; done++) {
    int index = g_array_index(pending, int, done), next[] = {index + 1, index + 1};
    const Instruction *in = program_at(program, index);
    if (in->op == OP_CND)
      next[1] = index + 2;
    else if (call_at(program, index) || is_direct_jump(in))
      next[0] = next[1] = program->label_at[in->label];
    else if (is_jump(in))
      continue;
    for (int i = 0; i < 2; i++)
      if (next[i] < program_length(program) && functions->at[next[i]].function == UNREACHED) {
        functions->at[next[i]] = rule_after(functions->at[index], in);
        g_array_append_val(pending, next[i]);
      }
  }
}

static void add_function(FunctionMap *functions, const Program *program, int label) {
  int entry = next_executable(program, program->label_at[label]);
  if (entry == program_length(program) || functions->at[entry].function != UNREACHED)
    return;
  GString *name = g_string_new(NULL);
  label_print(name, program, label);
  functions->at[entry].function = (int)functions->all->len;
  g_array_append_vals(functions->all, &(FunctionInfo){g_string_free(name, false), .entry = entry},
                      1);
}

// A label that is only pointed to may be called through the pointer, if the program ever does that.
static void follow_calls(FunctionMap *functions, const Program *program) {
  bool calls_pointers = false;
  for (int i = 0; i < program_length(program); i++)
    functions->at[i].function = UNREACHED;
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *jump = call_at(program, i);
    calls_pointers |= jump && jump->op == OP_PCP && !is_system_jump(jump);
    if (jump && jump->op == OP_PLIMM)
      add_function(functions, program, jump->label);
  }
  for (int i = 0; calls_pointers && i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    if (in->op == OP_PLIMM && in->dest != P30 && in->dest != P3F && program->data_at[in->label] < 0)
      add_function(functions, program, in->label);
  }
  functions->at[0].function = MAX(functions->at[0].function, TOP_LEVEL);
  for (guint number = 0; number < functions->all->len; number++)
    walk(functions, program, function_numbered(functions, (int)number)->entry);
}

// What no walk reached goes with the code before it, and labels with the code after them.
static void fill_gaps(FunctionMap *functions, const Program *program) {
  int length = program_length(program);
  for (int i = 1; i < length; i++)
    if (functions->at[i].function == UNREACHED)
      functions->at[i] = rule_after(functions->at[i - 1], program_at(program, i - 1));
  for (int i = length - 2; i >= 0; i--)
    if (!is_executable(program_at(program, i)))
      functions->at[i] = functions->at[i + 1];
}

static void clear_function(void *function) {
  g_free(((FunctionInfo *)function)->name);
}

FunctionMap function_map_find(const Program *program) {
  FunctionMap functions = {g_array_new(false, false, sizeof(FunctionInfo)),
                           g_new0(UnwindRule, program_length(program) + 1)};
  g_array_set_clear_func(functions.all, clear_function);
  g_array_append_vals(functions.all, &(FunctionInfo){.name = g_strdup(TOP_LEVEL_NAME)}, 1);
  for (int i = 0; i < program_length(program); i++)
    if (is_remark(program_at(program, i), REMARK_SCOPE, SCOPE_NAME))
      add_scope(&functions, program, program_at(program, i)->items);
  if (functions.all->len > 1)
    place_scopes(&functions, program);
  else if (program_length(program))
    follow_calls(&functions, program);
  fill_gaps(&functions, program);
  return functions;
}

void function_map_clear(FunctionMap *functions) {
  g_array_unref(functions->all);
  g_free(functions->at);
}

int function_owning(const FunctionMap *functions, int index) {
  int number = functions->at[index].function;
  while (function_numbered(functions, number)->parent != TOP_LEVEL)
    number = function_numbered(functions, number)->parent;
  return number;
}

int function_frame_words(const FunctionMap *functions, const Program *program, int index,
                         bool is_in_call) {
  return (functions->at[index].lowered + (is_in_call ? program_at(program, index)->constant : 0)) /
         4;
}
