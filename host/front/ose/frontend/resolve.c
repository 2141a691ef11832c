// The passes over a whole expansion, which fill in relative labels and inferred types.
#include "front/ose/frontend/decoder.h"

typedef struct {
  bool is_defined;
  int opt;
  int type; // of the DATA that follows, or NO_TYPE
} Label;

// The labels that one kind of distance counts.
typedef struct {
  int members[ORIGINAL_LABELS], count;
  int up_to[ORIGINAL_LABELS]; // how many members have at most that number
} Series;

typedef struct {
  Label labels[ORIGINAL_LABELS];
  Series for_jumps, for_pointers;
} Labels;

static void extend_series(Series *series, int label, bool is_member) {
  if (is_member)
    series->members[series->count++] = label;
  series->up_to[label] = series->count;
}

static Labels *survey_labels(Decoder *d) {
  Labels *survey = g_new0(Labels, 1);
  int type = NO_TYPE;
  for (int i = program_length(d->program) - 1; i >= 0; i--) {
    const Instruction *instruction = program_at(d->program, i);
    if (instruction->op == OP_LB)
      survey->labels[instruction->label] = (Label){true, instruction->opt, type};
    else
      type = instruction->op == OP_DATA ? instruction->type : NO_TYPE;
  }
  for (int number = 0; number < ORIGINAL_LABELS; number++) {
    Label label = survey->labels[number];
    extend_series(&survey->for_jumps, number,
                  label.is_defined && label.opt <= 1 && label.type == NO_TYPE);
    extend_series(&survey->for_pointers, number, label.is_defined && label.opt == 1);
  }
  return survey;
}

static void resolve_reference(Decoder *d, const Labels *survey, Reference reference) {
  Instruction *plimm = program_at(d->program, reference.instruction);
  const Series *series = plimm->dest == P3F ? &survey->for_jumps : &survey->for_pointers;
  int64_t passed = reference.from_label < 0 ? 0 : series->up_to[reference.from_label];
  int64_t member = passed - 1 + reference.distance;
  if (member >= 0 && member < series->count)
    plimm->label = series->members[member];
  else
    fault(d, "a jump, call or pointer refers to a label that does not exist");
}

static void infer_type(Decoder *d, int32_t *types, Instruction *access) {
  if (access->type == INFERRED_TYPE) {
    access->type = types[access->pointer];
    if (access->type <= NO_TYPE)
      fault(d, "the type of a pointer cannot be inferred");
  }
  types[access->pointer] = access->type;
  if (access->op == OP_PADD)
    types[access->dest] = access->type;
}

static void infer_types(Decoder *d, const Labels *survey) {
  int32_t types[REGISTER_COUNT] = {NO_TYPE};
  for (int i = 0, pointer = 1; i < survey->for_pointers.count && pointer <= 4; i++) {
    types[pointer] = survey->labels[survey->for_pointers.members[i]].type;
    pointer += types[pointer] != NO_TYPE;
  }
  for (int i = 0; i < program_length(d->program); i++) {
    Instruction *instruction = program_at(d->program, i);
    if (instruction->op == OP_PLIMM && instruction->dest != P3F)
      types[instruction->dest] = survey->labels[instruction->label].type;
    if (instruction->op == OP_LMEM || instruction->op == OP_SMEM || instruction->op == OP_PADD)
      infer_type(d, types, instruction);
  }
}

void front_resolve(Decoder *d) {
  g_autofree Labels *survey = survey_labels(d);
  for (guint i = 0; i < d->references->len; i++)
    resolve_reference(d, survey, g_array_index(d->references, Reference, i));
  infer_types(d, survey);
}
