#include "front/assemble/labels.h"

#include "front/assemble/registers.h"
#include "program/device.h"
#include "program/opcode.h"
#include <stdlib.h>

enum { NONE = -1, OPT_POINTED_TO = 1, OPT_RETURN = 3, P1E = 0x1E };

typedef struct {
  char *name;    // or NULL
  Token mention; // the definition, or else the first use
  int wanted;    // the number that the program gave it, or NONE
  int number;    // the final one, or NONE
  int fallback;  // the label to use if this one is never defined, or NONE
  bool is_defined, is_generated, is_pooled;
  bool is_jumped_to, is_pointed_to, is_returned_to, names_data;
} Label;

struct Labels {
  GArray *all;                     // Label
  GHashTable *by_name, *by_number; // to an index
};

static Label *label_at(Assembler *as, int index) {
  return &g_array_index(as->labels->all, Label, index);
}

static void clear_label(void *label) {
  g_free(((Label *)label)->name);
}

Labels *labels_new(void) {
  Labels *labels = g_new(Labels, 1);
  labels->all = g_array_new(false, false, sizeof(Label));
  g_array_set_clear_func(labels->all, clear_label);
  labels->by_name = g_hash_table_new(g_str_hash, g_str_equal);
  labels->by_number = g_hash_table_new(NULL, NULL);
  return labels;
}

void labels_free(Labels *labels) {
  g_array_unref(labels->all);
  g_hash_table_unref(labels->by_name);
  g_hash_table_unref(labels->by_number);
  g_free(labels);
}

static int add(Assembler *as, Token where, int wanted, bool is_generated) {
  Label label = {NULL, where, wanted, NONE, NONE, .is_generated = is_generated};
  g_array_append_val(as->labels->all, label);
  return (int)as->labels->all->len - 1;
}

int label_new(Assembler *as) {
  return add(as, as->statement, NONE, true);
}

int label_for_pool(Assembler *as) {
  int index = label_new(as);
  label_at(as, index)->is_pooled = label_at(as, index)->is_defined = true;
  return index;
}

static int wanted_number(Assembler *as, Token where, int64_t number) {
  if (number >= 0 && number < ORIGINAL_LABELS)
    return (int)number;
  fault(as, where, "label numbers run from 0 to %d", ORIGINAL_LABELS - 1);
  return NONE;
}

int label_numbered(Assembler *as, Token where, int32_t number) {
  void *found;
  if (g_hash_table_lookup_extended(as->labels->by_number, GINT_TO_POINTER(number), NULL, &found))
    return GPOINTER_TO_INT(found);
  bool is_issued = number >= as->stacks.first && number < as->stacks.next;
  int wanted = is_issued && number >= ORIGINAL_LABELS ? NONE : wanted_number(as, where, number);
  int index = add(as, where, wanted, is_issued);
  g_hash_table_insert(as->labels->by_number, GINT_TO_POINTER(number), GINT_TO_POINTER(index));
  return index;
}

// L12 asks for number 12, so that a disassembly assembles to the same program.
static int label_spelled(Assembler *as, Token where, const char *name) {
  void *found;
  if (g_hash_table_lookup_extended(as->labels->by_name, name, NULL, &found))
    return GPOINTER_TO_INT(found);
  bool is_number = name[0] == 'L' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
  int wanted = is_number ? wanted_number(as, where, strtoll(name + 1, NULL, 10)) : NONE;
  int index = add(as, where, wanted, false);
  label_at(as, index)->name = g_strdup(name);
  g_hash_table_insert(as->labels->by_name, label_at(as, index)->name, GINT_TO_POINTER(index));
  return index;
}

int label_named(Assembler *as, Token name) {
  if (names_register(name, &(Node){0}))
    fault(as, name, "%.*s is a register, not a label", SPELLING(name));
  return label_spelled(as, name, spell(as, name));
}

static bool is_named(const Node *node) {
  return node->kind != NODE_CONSTANT && node->token.kind == TOKEN_NAME;
}

int label_of(Assembler *as, const Node *node) {
  if (is_named(node))
    return label_named(as, node->token);
  return label_numbered(as, node->token, node_constant(&as->parser, node));
}

// "goto x" means L_x, as in the original ASKA, or else x.
int label_of_goto(Assembler *as, const Node *node) {
  if (!is_named(node))
    return label_of(as, node);
  const char *name = spell(as, node->token);
  g_autofree char *prefixed = g_strconcat(g_str_has_prefix(name, "L_") ? "" : "L_", name, NULL);
  int fallback = label_spelled(as, node->token, prefixed + 2);
  int index = label_spelled(as, node->token, prefixed);
  label_at(as, index)->fallback = fallback;
  return index;
}

static void blame(Assembler *as, const Label *label, Token where, const char *cause) {
  if (label->name)
    fault(as, where, "label %.60s %s", label->name, cause);
  else if (!label->is_generated)
    fault(as, where, "label %d %s", label->wanted, cause);
  else
    fault(as, where, "this label from the label stacks %s", cause);
}

void label_define(Assembler *as, Token where, int index) {
  Label *label = label_at(as, index);
  if (label->is_defined) {
    char cause[64];
    g_snprintf(cause, sizeof cause, "is already defined, at line %d", label->mention.line);
    blame(as, label, where, cause);
  }
  label->is_defined = true;
  label->mention = where;
}

static void blame_undefined(Assembler *as, const Label *label) {
  g_autofree char *hint = label->name && device_named(label->name)
                              ? g_strdup_printf("is not defined; add DEVICE(%s);", label->name)
                              : NULL;
  blame(as, label, label->mention, hint ? hint : "is not defined");
}

static void note_uses(Assembler *as) {
  for (int i = 0; i < program_length(as->program); i++) {
    Instruction *use = program_at(as->program, i);
    if (use->op == OP_LB || !opcode_has_label(use->op))
      continue;
    Label *label = label_at(as, use->label);
    if (!label->is_defined && label->fallback != NONE)
      label = label_at(as, use->label = label->fallback);
    if (!label->is_defined && !(as->is_part && label->name))
      blame_undefined(as, label);
    label->is_jumped_to |= instruction_jumps(use);
    label->is_pointed_to |= !instruction_jumps(use);
    label->is_returned_to |= use->op == OP_PLIMM && (use->dest == P30 || use->dest == P1E);
  }
}

// Goes backwards, to know which labels stand before data.
static void infer_opts(Assembler *as) {
  bool before_data = false;
  for (int i = program_length(as->program) - 1; i >= 0; i--) {
    Instruction *instruction = program_at(as->program, i);
    if (instruction->op != OP_LB) {
      before_data = instruction->op == OP_DATA || instruction->op == OP_WOBJECT ||
                    instruction->op == OP_WENTRY || (before_data && instruction->op == OP_REM);
      continue;
    }
    Label *label = label_at(as, instruction->label);
    bool is_data = before_data && !label->is_jumped_to && !label->is_generated;
    if (instruction->opt == OPT_INFERRED)
      instruction->opt =
          label->is_returned_to || (label->is_pointed_to && label->is_jumped_to && before_data)
              ? OPT_RETURN
          : label->is_pointed_to || is_data ? OPT_POINTED_TO
                                            : 0;
    before_data = label->names_data = before_data && instruction->opt == OPT_POINTED_TO;
  }
}

// Returns how many labels are left.
static int drop_unused(Assembler *as, bool only_generated) {
  int kept = 0, labels = 0;
  for (int i = 0; i < program_length(as->program); i++) {
    Instruction *instruction = program_at(as->program, i);
    const Label *label = instruction->op == OP_LB ? label_at(as, instruction->label) : NULL;
    if (label && instruction->opt == 0 && !label->is_jumped_to && !label->is_pointed_to &&
        (label->is_generated || !only_generated))
      continue;
    labels += label != NULL;
    Instruction moved = *instruction;
    instruction->items = NULL;
    *program_at(as->program, kept++) = moved;
  }
  g_array_set_size(as->program->code, kept);
  return labels;
}

typedef struct {
  GHashTable *taken;
  int next, highest_data;
} Numbering;

static bool is_taken(const Numbering *numbering, int number) {
  return g_hash_table_contains(numbering->taken, GINT_TO_POINTER(number));
}

static void give_number(Assembler *as, Numbering *numbering, Label *label, int number) {
  label->number = number;
  g_hash_table_add(numbering->taken, GINT_TO_POINTER(number));
  if (label->names_data)
    numbering->highest_data = MAX(numbering->highest_data, number);
  program_name_label(as->program, number, g_strdup(label->name));
}

static void give_next_number(Assembler *as, Numbering *numbering, Label *label) {
  while (is_taken(numbering, numbering->next))
    numbering->next++;
  give_number(as, numbering, label, numbering->next);
}

// P01 to P04 start at the lowest-numbered data. So the pool comes last, and ASKA programs are
// numbered in order of definition, as the original tools do.
static void choose_numbers(Assembler *as) {
  g_autoptr(GPtrArray) defined = g_ptr_array_new();
  for (int i = 0; i < program_length(as->program); i++)
    if (program_at(as->program, i)->op == OP_LB)
      g_ptr_array_add(defined, label_at(as, program_at(as->program, i)->label));
  Label **first = (Label **)defined->pdata;
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  Numbering numbering = {taken, .highest_data = NONE};
  for (guint i = 0; i < defined->len; i++)
    if (!as->is_aska && first[i]->wanted != NONE && !is_taken(&numbering, first[i]->wanted))
      give_number(as, &numbering, first[i], first[i]->wanted);
  for (guint i = 0; i < defined->len; i++)
    if (first[i]->number == NONE && !first[i]->is_pooled)
      give_next_number(as, &numbering, first[i]);
  numbering.next = numbering.highest_data + 1;
  for (guint i = 0; i < defined->len; i++)
    if (first[i]->is_pooled)
      give_next_number(as, &numbering, first[i]);
  for (int i = 0; as->is_part && i < (int)as->labels->all->len; i++)
    if (!label_at(as, i)->is_defined && label_at(as, i)->name)
      give_next_number(as, &numbering, label_at(as, i));
}

void labels_finish(Assembler *as) {
  note_uses(as);
  infer_opts(as);
  if (drop_unused(as, true) > ORIGINAL_LABELS)
    drop_unused(as, false);
  choose_numbers(as);
  for (int i = 0; i < program_length(as->program); i++) {
    Instruction *instruction = program_at(as->program, i);
    if (opcode_has_label(instruction->op))
      instruction->label = label_at(as, instruction->label)->number;
  }
}
