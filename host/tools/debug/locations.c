#include "tools/debug/locations.h"

#include "program/effects.h"
#include "program/opcode.h"
#include "program/print.h"
#include "tools/debug/stops.h"
#include <string.h>

static int function_of(const Debuggee *d, guint stop) {
  return d->functions.at[stop_numbered(d, stop)].function;
}

// The first stop of the line in each function. C's optimiser may copy a line, so there it is each
// stop that begins it. A line with no code stands for the next that has some.
static void add_line(const Debuggee *d, int file, int line, GArray *stops) {
  int nearest = INT32_MAX, function = -1;
  for (guint i = 0; i < d->stops->len; i++)
    if (stop_instruction(d, i)->file == file && stop_instruction(d, i)->line >= line)
      nearest = MIN(nearest, stop_instruction(d, i)->line);
  for (guint i = 0; i < d->stops->len; i++) {
    bool matches = stop_instruction(d, i)->file == file && stop_instruction(d, i)->line == nearest;
    if (matches && function_of(d, i) != function)
      g_array_append_val(stops, i);
    if (matches)
      function = function_of(d, i);
    else if (function_numbered(&d->functions, function_of(d, i))->is_c)
      function = -1;
  }
}

// Past the function's heading, which puts the arguments in place, if that is straight code.
static guint first_stop(const Debuggee *d, const FunctionInfo *function) {
  guint stop = stop_from(d->stops, function->entry - 1);
  const Instruction *entry = program_at(d->program, function->entry);
  bool is_past_prologue =
      c_info_scope_at(d->c, function->entry - (int)stop_from(d->stops, function->entry));
  if (is_past_prologue || stop + 1 >= d->stops->len ||
      stop_instruction(d, stop)->line != entry->line)
    return stop;
  for (int i = function->entry; i < stop_numbered(d, stop + 1); i++) {
    const Instruction *in = program_at(d->program, i);
    bool moves = in->op == OP_OR || in->op == OP_WMOV || in->op == OP_WPUT ||
                 (in->op == OP_PCP && in->dest != P3F);
    if (in->op == OP_LB || (is_executable(in) && !moves && in->op != OP_ENTER))
      return stop;
  }
  return stop + (function->is_c || entry->op == OP_ENTER);
}

static bool is_inside(const Debuggee *d, int instruction, int function) {
  int number = d->functions.at[instruction].function;
  while (number != TOP_LEVEL && number != function)
    number = function_numbered(&d->functions, number)->parent;
  return number == function;
}

// An inlined copy may be laid out in any order, so this follows its owner's code until that comes
// into it. A jump through a table may go to any label that can be pointed to.
static void add_ways_in(const Debuggee *d, int function, GArray *stops) {
  const Program *program = d->program;
  int owner = function_owning(&d->functions, function_numbered(&d->functions, function)->entry);
  int first = function_numbered(&d->functions, owner)->entry, end = first;
  while (end < program_length(program) && function_owning(&d->functions, end) == owner)
    end++;
  g_autofree bool *is_seen = g_new0(bool, end - first);
  g_autoptr(GArray) pending = g_array_append_val(g_array_new(false, false, sizeof(int)), first);
  for (guint done = 0; done < pending->len; done++) {
    int at = g_array_index(pending, int, done);
    if (at < first || at >= end || is_seen[at - first])
      continue;
    is_seen[at - first] = true;
    const Instruction *in = program_at(program, at);
    if (is_executable(in) && is_inside(d, at, function)) {
      guint stop = stop_from(d->stops, at - 1);
      g_array_append_val(stops, stop);
      continue;
    }
    if (instruction_jumps(in) && in->op != OP_WCALL)
      g_array_append_val(pending, program->label_at[in->label]);
    if (!is_direct_jump(in) && in->op != OP_WJUMP)
      g_array_append_vals(pending, &(int){at + 1}, 1);
    bool dispatches =
        in->op == OP_WJUMP && in->a != function_numbered(&d->functions, owner)->return_register;
    for (int label = first; dispatches && label < end; label++)
      g_array_append_vals(pending, &label,
                          program_at(program, label)->op == OP_LB &&
                              program_at(program, label)->opt);
  }
}

static void add_functions(const Debuggee *d, const char *name, GArray *stops) {
  for (guint number = 1; number < d->functions.all->len; number++) {
    const FunctionInfo *function = function_numbered(&d->functions, (int)number);
    if (function->entry < 0 || !g_str_equal(function->name, name))
      continue;
    guint stop = first_stop(d, function);
    if (function->parent != TOP_LEVEL)
      add_ways_in(d, (int)number, stops);
    else if (stop < d->stops->len)
      g_array_append_val(stops, stop);
  }
}

static void add_label(const Debuggee *d, const char *name, GArray *stops) {
  const Program *program = d->program;
  g_autoptr(GString) spelled = g_string_new(NULL);
  for (int label = 0; label < program->label_count; label++) {
    if (program->label_at[label] < 0 || program->data_at[label] >= 0 ||
        program->object_at[label] >= 0)
      continue;
    label_print(g_string_truncate(spelled, 0), program, label);
    guint stop =
        g_str_equal(spelled->str, name) ? stop_from(d->stops, program->label_at[label]) : UINT_MAX;
    g_array_append_vals(stops, &stop, stop < d->stops->len);
  }
}

// Whether a path ends with the other's components.
static bool ends_with_path(const char *path, const char *ending) {
  size_t start = strlen(path) - strlen(ending);
  return g_str_has_suffix(path, ending) && (!start || path[start - 1] == '/');
}

// The program may know a file by several paths, none of them spelled as the user does. The same
// file comes first; failing that, any whose path has the name as its end, or is the name's end.
static GArray *files_named(const Debuggee *d, const char *name) {
  GArray *files = g_array_new(false, false, sizeof(int));
  g_autofree char *wanted = g_canonicalize_filename(name, NULL);
  for (int is_loose = false; is_loose <= true && !files->len; is_loose++)
    for (int file = 0; file < (int)d->program->files->len; file++) {
      const char *own = program_file(d->program, file)->name;
      g_autofree char *path = g_canonicalize_filename(own, NULL);
      if (is_loose ? ends_with_path(path, name) || ends_with_path(wanted, own)
                   : g_str_equal(path, wanted))
        g_array_append_val(files, file);
    }
  return files;
}

// The files that "LINE" or "FILE:LINE" may mean; none if the text is neither.
static GArray *parse_line(const Debuggee *d, const char *text, int usual_file, int *line) {
  const char *colon = strrchr(text, ':');
  uint64_t number = 0;
  g_ascii_string_to_unsigned(colon ? colon + 1 : text, 10, 1, INT32_MAX / 2, &number, NULL);
  *line = (int)number;
  if (!colon || !number)
    return g_array_append_vals(g_array_new(false, false, sizeof(int)), &usual_file, number > 0);
  g_autofree char *name = g_strndup(text, colon - text);
  return files_named(d, name);
}

bool location_line(const Debuggee *d, const char *text, int usual_file, int *file, int *line) {
  g_autoptr(GArray) files = parse_line(d, text, usual_file, line);
  for (guint i = 0; i < files->len; i++) {
    *file = g_array_index(files, int, i);
    if (program_file(d->program, *file)->text)
      break;
  }
  return files->len;
}

GArray *location_stops(const Debuggee *d, const char *text, int usual_file, GError **error) {
  g_autoptr(GArray) stops = g_array_new(false, false, sizeof(int));
  int line;
  g_autoptr(GArray) files = parse_line(d, text, usual_file, &line);
  for (guint i = 0; i < files->len; i++)
    add_line(d, g_array_index(files, int, i), line, stops);
  if (!files->len)
    add_functions(d, text, stops);
  if (!stops->len)
    add_label(d, text, stops);
  if (stops->len)
    return g_steal_pointer(&stops);
  debugger_fail(error, "There is no code at '%s'; give a LINE, FILE:LINE, function or label.",
                text);
  return NULL;
}
