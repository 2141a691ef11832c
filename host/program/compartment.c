#include "program/compartment.h"

#include "program/word.h"

int compartment_of(const Program *program, int index) {
  int compartment = program->compartment_count - 1;
  while (compartment > MAIN_COMPARTMENT && index < program->compartment_at[compartment])
    compartment--;
  return compartment;
}

int compartment_end(const Program *program, int compartment) {
  return compartment + 1 < program->compartment_count ? program->compartment_at[compartment + 1]
                                                      : program_length(program);
}

// The next instruction of the compartment with this opcode, from *index on; or NULL.
static const Instruction *find(const Program *program, int compartment, Opcode op, int *index) {
  for (int end = compartment_end(program, compartment); *index < end;)
    if (program_at(program, (*index)++)->op == op)
      return program_at(program, *index - 1);
  return NULL;
}

int compartment_grant(const Program *program, int compartment, Grant kind) {
  int value = NOT_STATED, index = program->compartment_at[compartment];
  for (const Instruction *in; (in = find(program, compartment, OP_WGRANT, &index));)
    if (in->mode == (int)kind)
      value = in->constant;
  return value;
}

bool compartment_is_granted(const Program *program, int compartment, Grant kind, int value) {
  int index = program->compartment_at[compartment];
  for (const Instruction *in; (in = find(program, compartment, OP_WGRANT, &index));)
    if (in->mode == (int)kind && in->constant == value)
      return true;
  return false;
}

int handlers_compartment(const Program *program) {
  int compartment = program->compartment_count - 1;
  while (compartment > MAIN_COMPARTMENT &&
         compartment_grant(program, compartment, GRANT_HANDLERS) == NOT_STATED)
    compartment--;
  return compartment;
}

char *compartment_name(const Program *program, int compartment) {
  int index = program->compartment_at[compartment];
  for (const Instruction *in; (in = find(program, compartment, OP_REM, &index));)
    if (in->value == REMARK_COMPARTMENT) {
      GString *name = g_string_new(NULL);
      for (guint i = 0; i < MIN(in->items->len, LONGEST_SHOWN_NAME); i++) {
        char letter = (char)g_array_index(in->items, int32_t, i);
        g_string_append_c(name, g_ascii_isprint(letter) ? letter : '?');
      }
      return g_string_free(name, false);
    }
  return compartment == MAIN_COMPARTMENT ? g_strdup("main") : g_strdup_printf("%d", compartment);
}
