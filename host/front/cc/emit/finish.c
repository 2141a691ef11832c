#include "front/cc/emit/finish.h"

#include "front/cc/emit/places.h"
#include "program/opcode.h"

// A name that the assembler would take, and that no other label has.
static char *unique_name(GHashTable *taken, const char *name) {
  g_autofree char *plain = g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  char *unique = g_strdup(plain);
  for (int n = 2; g_hash_table_contains(taken, unique); n++) {
    g_free(unique);
    unique = g_strdup_printf("%s_%d", plain, n);
  }
  g_hash_table_add(taken, unique);
  return unique;
}

// Returns each label's number plus 1, or 0 if it is not needed.
static int *number_labels(Listing *listing, int *count) {
  int *numbers = g_new0(int, listing->names->len + 1);
  const Line *lines = (const Line *)listing->code->data;
  for (guint i = 0; i < listing->code->len; i++) {
    const Instruction *in = &lines[i].instruction;
    if (opcode_has_label(in->op) && (in->op != OP_LB || in->opt))
      numbers[in->label] = 1;
  }
  for (guint i = 0; i < listing->code->len; i++)
    if (lines[i].instruction.op == OP_LB && numbers[lines[i].instruction.label])
      numbers[lines[i].instruction.label] = ++*count;
  return numbers;
}

Program *listing_finish(Listing *listing) {
  Program *program = listing->program;
  int count = 0, scope = 0, lowered = 0;
  g_autofree int *numbers = number_labels(listing, &count);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < listing->code->len; i++) {
    Line line = g_array_index(listing->code, Line, i);
    Instruction *in = &line.instruction;
    if (in->op == OP_LB && !numbers[in->label])
      continue;
    if (in->op == OP_LB && listing->names->pdata[in->label])
      program_name_label(program, numbers[in->label] - 1,
                         unique_name(taken, listing->names->pdata[in->label]));
    if (opcode_has_label(in->op))
      in->label = numbers[in->label] - 1;
    if ((line.scope != scope || line.lowered != lowered) && in->op != OP_LB) {
      int32_t place[] = {scope = line.scope, lowered = line.lowered};
      program_append(program, remark_of(REMARK_IN_SCOPE, place, lowered ? 2 : 1, ""));
    }
    in->items = in->items ? g_array_ref(in->items) : NULL;
    if (program->c_info)
      places_add_line(listing, &line);
    program_append(program, *in);
  }
  if (program->c_info)
    places_finish(listing, numbers);
  for (guint i = 0; i < listing->scopes->len; i++) {
    const Scope *each = &g_array_index(listing->scopes, Scope, i);
    int32_t fields[] = {each->parent, each->return_register, each->call.file, each->call.line};
    program_append(program, remark_of(REMARK_SCOPE, fields, SCOPE_NAME, each->name));
  }
  return g_steal_pointer(&listing->program);
}
