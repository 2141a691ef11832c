#include "front/cc/emit/foreign.h"

#include "front/cc/emit/listing.h"
#include "program/opcode.h"

// Labels of opt 0 are private to their file.
static bool is_shared(const Program *program, const Instruction *in) {
  return opcode_has_label(in->op) && program->label_name[in->label] && (in->op != OP_LB || in->opt);
}

static bool *find_defined(const Program *program) {
  bool *is_defined = g_new0(bool, program->label_count);
  for (int i = 0; i < program_length(program); i++)
    if (program_at(program, i)->op == OP_LB)
      is_defined[program_at(program, i)->label] = true;
  return is_defined;
}

Foreign *foreign_new(Listing *listing, GPtrArray *programs) {
  Foreign *foreign = g_new(Foreign, 1);
  *foreign =
      (Foreign){listing, programs, g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
  EACH (Program, program, programs) {
    g_autofree bool *is_defined = find_defined(program);
    for (int i = 0; i < program_length(program); i++) {
      const Instruction *in = program_at(program, i);
      if (!is_shared(program, in) || (in->op != OP_LB && is_defined[in->label]))
        continue;
      char *name = program->label_name[in->label];
      if (!g_hash_table_contains(foreign->labels, name))
        g_hash_table_insert(foreign->labels, name,
                            GINT_TO_POINTER(listing_label(listing, name) + 1));
      if (in->op != OP_LB)
        g_ptr_array_add(foreign->wanted, name);
    }
  }
  return foreign;
}

void foreign_free(Foreign *foreign) {
  g_hash_table_unref(foreign->labels);
  g_ptr_array_unref(foreign->wanted);
  g_free(foreign);
}

static int *map_labels(const Foreign *foreign, const Program *program) {
  int *labels = g_new(int, program->label_count);
  for (int label = 0; label < program->label_count; label++) {
    const char *name = program->label_name[label];
    labels[label] = name ? GPOINTER_TO_INT(g_hash_table_lookup(foreign->labels, name)) - 1 : -1;
  }
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    if (in->op == OP_LB && !is_shared(program, in))
      labels[in->label] = listing_label(foreign->listing, program->label_name[in->label]);
  }
  return labels;
}

static void append_program(const Foreign *foreign, const Program *program) {
  Listing *listing = foreign->listing;
  g_autofree int *labels = map_labels(foreign, program);
  int first_file = (int)listing->program->files->len;
  for (guint i = 0; i < program->files->len; i++) {
    const SourceFile *file = program_file(program, i);
    program_add_file(listing->program, file->name, file->text);
  }
  for (int i = 0; i < program_length(program); i++) {
    Instruction in = *program_at(program, i);
    if (opcode_has_label(in.op))
      in.label = labels[in.label];
    lines_add(listing->code, in, (Origin){first_file + in.file, .line = in.line});
  }
  lines_add(listing->code, (Instruction){OP_WRUNTIME, .mode = SERVICE_ABORT},
            (Origin){.file = first_file});
}

static void count_definitions(const GArray *lines, int *counts) {
  for (guint i = 0; i < lines->len; i++)
    if (g_array_index(lines, Line, i).instruction.op == OP_LB)
      counts[g_array_index(lines, Line, i).instruction.label]++;
}

bool foreign_append(Foreign *foreign, GError **error) {
  Listing *listing = foreign->listing;
  EACH (Program, program, foreign->programs)
    append_program(foreign, program);
  g_autofree int *definitions = g_new0(int, listing->names->len);
  count_definitions(listing->code, definitions);
  count_definitions(listing->data, definitions);
  for (int i = (int)listing->code->len - 1; i >= 0; i--) {
    const Instruction *in = &g_array_index(listing->code, Line, i).instruction;
    if (!opcode_has_label(in->op) || (in->label >= 0 && definitions[in->label] == 1))
      continue;
    const char *name = in->label < 0 ? "a numbered label" : listing->names->pdata[in->label];
    Place place = {program_file(listing->program, in->file)->name, .line = in->line};
    return fail_at(error, place,
                   in->label >= 0 && definitions[in->label] ? "multiple definition of '%s'"
                                                            : "undefined reference to '%s'",
                   name);
  }
  return true;
}
