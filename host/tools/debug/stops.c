#include "tools/debug/stops.h"

#include "machines/outcome/functions.h"
#include "program/opcode.h"
#include "program/verify.h"
#include "program/word.h"

enum { REMARK_BREAKPOINT = 0x1FF };

// A binary has no lines, so each of its instructions stands for one.
static void number_lines(Program *program) {
  for (int i = 0; i < program_length(program); i++)
    if (program_at(program, i)->line)
      return;
  for (int i = 0; i < program_length(program); i++)
    program_at(program, i)->line = i + 1;
}

static bool *find_loop_heads(const Program *program) {
  bool *is_head = g_new0(bool, program->label_count);
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    if (instruction_jumps(in))
      is_head[in->label] |= program->label_at[in->label] < i;
  }
  return is_head;
}

// A stop waits until a guarded instruction is past, and until the frames can be read: after a
// function's ENTER or C's prologue, and after C has reloaded its return address.
static bool must_wait(const Program *program, const FunctionMap *functions, int index,
                      const Instruction *last) {
  const Instruction *in = program_at(program, index);
  const FunctionInfo *function = function_numbered(functions, functions->at[index].function);
  return last->op == OP_CND || c_info_scope_at(program->c_info, index) == PROLOGUE_SCOPE ||
         (in->op == OP_ENTER && function->entry == index && function->entry) ||
         (is_word_call(last->op) && in->op == OP_WGET && in->dest == function->return_register);
}

static void add_stop(GArray *code, Role role, const Instruction *in) {
  g_array_append_vals(code,
                      &(Instruction){OP_NOP, .file = in->file, .line = in->line, .role = role}, 1);
}

// The first stop is a break, where the debugger takes over.
static GArray *with_stops(const Program *program) {
  g_auto(FunctionMap) functions = function_map_find(program);
  g_autofree bool *is_loop_head = find_loop_heads(program);
  GArray *code = g_array_new(false, false, sizeof(Instruction));
  const Instruction *last = &(Instruction){0};
  add_stop(code, ROLE_BREAK, last);
  Role due = ROLE_STOP;
  int last_function = TOP_LEVEL;
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    int function = functions.at[i].function;
    bool is_new_line =
        in->line != last->line || in->file != last->file ||
        (in->line && function != last_function && function_numbered(&functions, function)->is_c);
    if (in->op == OP_REM && in->value == REMARK_BREAKPOINT)
      due = ROLE_BREAK;
    else if (in->op == OP_LB ? is_loop_head[in->label] ||
                                   ((in->line || in->opt || last->line) && !is_system_jump(last))
                             : is_executable(in) && (is_new_line || is_word_call(last->op)))
      due = MAX(due, ROLE_STOP);
    if (is_executable(in) && due && !must_wait(program, &functions, i, last)) {
      add_stop(code, due, in);
      due = ROLE_PLAIN;
    }
    last = is_executable(in) ? in : last;
    last_function = is_executable(in) ? function : last_function;
    g_array_append_val(code, *in);
  }
  if (due == ROLE_BREAK)
    add_stop(code, due, last);
  add_stop(code, ROLE_STOP, &(Instruction){0});
  return code;
}

GArray *stops_add(Program *program) {
  number_lines(program);
  g_autoptr(GArray) code = with_stops(program);
  g_free(g_array_steal(program->code, NULL));
  g_array_append_vals(program->code, code->data, code->len);
  program->has_stops = true;
  program_verify(program, NULL); // for the labels' new places
  GArray *stops = g_array_new(false, false, sizeof(int));
  for (int i = 0; i < program_length(program); i++)
    g_array_append_vals(stops, &i, program_at(program, i)->role >= ROLE_STOP);
  return stops;
}

guint stop_from(const GArray *stops, int instruction) {
  guint low = 0;
  for (guint high = stops->len; low < high;)
    if (g_array_index(stops, int, (low + high) / 2) < instruction)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}
