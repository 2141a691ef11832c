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

static int label_in(GHashTable *table, Listing *listing, const char *name, const char *suffix) {
  g_autofree char *shown = g_strconcat(name, suffix, NULL);
  if (!g_hash_table_contains(table, name))
    g_hash_table_insert(table, (char *)g_intern_string(name),
                        GINT_TO_POINTER(listing_label(listing, shown) + 1));
  return GPOINTER_TO_INT(g_hash_table_lookup(table, name)) - 1;
}

int foreign_share(Foreign *foreign, const char *name) {
  return label_in(foreign->labels, foreign->listing, name, "");
}

int foreign_entry(Foreign *foreign, const char *name) {
  if (!g_hash_table_contains(foreign->entries, name))
    g_ptr_array_add(foreign->entered, (char *)g_intern_string(name));
  return label_in(foreign->entries, foreign->listing, name, "_entry");
}

void foreign_import(Foreign *foreign, const char *name, int entry) {
  char *kept = (char *)g_intern_string(name);
  g_hash_table_insert(foreign->labels, kept, GINT_TO_POINTER(entry + 1));
  g_hash_table_insert(foreign->imports, kept, GINT_TO_POINTER(entry + 1));
}

static GHashTable *table_new(void) {
  return g_hash_table_new(g_str_hash, g_str_equal);
}

Foreign *foreign_new(Listing *listing, GPtrArray *programs) {
  Foreign *foreign = g_new(Foreign, 1);
  *foreign = (Foreign){listing,     programs,    table_new(),      g_ptr_array_new(),
                       table_new(), table_new(), g_ptr_array_new()};
  EACH (Program, program, programs) {
    g_autofree bool *is_defined = find_defined(program);
    for (int i = 0; i < program_length(program); i++) {
      const Instruction *in = program_at(program, i);
      if (!is_shared(program, in) || (in->op != OP_LB && is_defined[in->label]))
        continue;
      char *name = program->label_name[in->label];
      foreign_share(foreign, name);
      if (in->op != OP_LB)
        g_ptr_array_add(foreign->wanted, name);
    }
  }
  return foreign;
}

void foreign_free(Foreign *foreign) {
  g_hash_table_unref(foreign->labels);
  g_ptr_array_unref(foreign->wanted);
  g_hash_table_unref(foreign->imports);
  g_hash_table_unref(foreign->entries);
  g_ptr_array_unref(foreign->entered);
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
  int first_file = listing_add_files(listing, program);
  for (int i = 0; i < program_length(program); i++) {
    Instruction in = *program_at(program, i);
    Origin origin = {first_file + in.file, .line = in.line};
    const char *called = in.op == OP_WCALL ? program->label_name[in.label] : NULL;
    if (opcode_has_label(in.op))
      in.label = labels[in.label];
    if (called && GPOINTER_TO_INT(g_hash_table_lookup(foreign->imports, called)) == in.label + 1) {
      lines_add(listing->code, (Instruction){OP_WADDR, .dest = INDIRECT_TARGET, .label = in.label},
                origin);
      in = (Instruction){OP_WINVOKE, .a = INDIRECT_TARGET, .constant = MAX(in.constant, 4),
                         .mode = MOST_CROSSING_ARGUMENTS};
    }
    lines_add(listing->code, in, origin);
  }
  lines_add(listing->code, (Instruction){OP_WRUNTIME, .mode = SERVICE_ABORT},
            (Origin){.file = first_file});
}

void foreign_append(const Foreign *foreign) {
  EACH (Program, program, foreign->programs)
    append_program(foreign, program);
}

bool foreign_check_labels(const Listing *listing, GError **error) {
  g_autofree int *definitions = g_new0(int, listing->names->len);
  for (guint i = 0; i < listing->code->len; i++)
    if (g_array_index(listing->code, Line, i).instruction.op == OP_LB)
      definitions[g_array_index(listing->code, Line, i).instruction.label]++;
  for (int i = (int)listing->code->len - 1; i >= 0; i--) {
    const Instruction *in = &g_array_index(listing->code, Line, i).instruction;
    if (!opcode_has_label(in->op) || (in->label >= 0 && definitions[in->label] == 1) ||
        (in->op == OP_LB && !in->line)) // the assembly's definition has the line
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
