#include "program/program.h"

static void clear_instruction(void *item) {
  g_clear_pointer(&((Instruction *)item)->items, g_array_unref);
}

static void clear_file(void *item) {
  SourceFile *file = item;
  g_free(file->name);
  g_free(file->text);
}

static void clear_variable(void *item) {
  g_free(((RegisterName *)item)->name);
}

Program *program_new(const char *name, const char *text) {
  Program *program = g_new0(Program, 1);
  program->code = g_array_new(false, false, sizeof(Instruction));
  program->files = g_array_new(false, false, sizeof(SourceFile));
  g_array_set_clear_func(program->code, clear_instruction);
  g_array_set_clear_func(program->files, clear_file);
  program->variables = g_array_new(false, false, sizeof(RegisterName));
  g_array_set_clear_func(program->variables, clear_variable);
  program_add_file(program, name, text);
  return program;
}

void program_free(Program *program) {
  g_array_unref(program->code);
  g_array_unref(program->files);
  g_array_unref(program->variables);
  g_clear_pointer(&program->c_info, c_info_free);
  for (int label = 0; label < program->label_count; label++)
    g_free(program->label_name[label]);
  g_free(program->label_name);
  g_free(program->label_at);
  g_free(program->data_at);
  g_free(program->object_at);
  g_free(program);
}

void program_reserve_label(Program *program, int label) {
  int old_count = program->label_count;
  if (label < old_count)
    return;
  int count = program->label_count = MAX(label + 1, 2 * old_count);
  program->label_name = g_renew(char *, program->label_name, count);
  program->label_at = g_renew(int, program->label_at, count);
  program->data_at = g_renew(int, program->data_at, count);
  program->object_at = g_renew(int, program->object_at, count);
  for (int i = old_count; i < count; i++) {
    program->label_name[i] = NULL;
    program->label_at[i] = program->data_at[i] = program->object_at[i] = -1;
  }
}

void program_name_label(Program *program, int label, char *name) {
  program_reserve_label(program, label);
  program->label_name[label] = name;
}

int program_add_file(Program *program, const char *name, const char *text) {
  SourceFile file = {g_strdup(name), g_strdup(text)};
  g_array_append_val(program->files, file);
  return (int)program->files->len - 1;
}

void program_append(Program *program, Instruction instruction) {
  g_array_append_val(program->code, instruction);
}

void program_strip(Program *program) {
  for (guint i = 0; i < program->files->len; i++)
    g_clear_pointer(&g_array_index(program->files, SourceFile, i).text, g_free);
  g_array_set_size(program->variables, 0);
  for (int label = 0; label < program->label_count; label++)
    if (program->object_at[label] >= 0) // a variable of C's
      g_clear_pointer(&program->label_name[label], g_free);
  g_clear_pointer(&program->c_info, c_info_free);
}

Place program_place(const Program *program, int index) {
  const Instruction *instruction = program_at(program, index);
  const SourceFile *file = program_file(program, instruction->file);
  return (Place){file->name, instruction->line, .text = line_start(file->text, instruction->line)};
}
