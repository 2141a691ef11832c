#include "back/translate/pages/resident.h"

#include "back/translate/emit/emit.h"
#include "back/translate/pages/breaks.h"
#include "machines/services/call.h"
#include "program/word.h"

typedef struct {
  const Translator *t;
  bool *is_resident;
  bool *is_called;    // for each word
  bool *was_followed; // for each instruction that is an object
  GArray *pending;    // int: words
} Search;

static void reach_label(Search *s, int label);

// A variable's pointers may change, so the compiler marks what a handler may find there.
static void reach_object(Search *s, int label) {
  const Program *program = s->t->program;
  int at = program->object_at[label];
  const Instruction *object = program_at(program, at);
  if (s->was_followed[at])
    return;
  s->was_followed[at] = true;
  if (object->op == OP_WENTRY)
    reach_label(s, object->label);
  else if (object->mode == OBJECT_READ_ONLY)
    for (at++; is_initialiser_at(program, at); at++)
      if (program_at(program, at)->op == OP_WLINK)
        reach_label(s, program_at(program, at)->label);
}

static void reach_label(Search *s, int label) {
  if (s->t->program->object_at[label] >= 0)
    reach_object(s, label);
  else
    g_array_append_vals(s->pending, &(int){index_of_mark(s->t, label)}, 1);
}

// The compiler marks its handlers. In assembly, one is the last label put in R31 before HANDLE.
static void find_handlers(Search *s) {
  const Program *program = s->t->program;
  bool is_marked = false;
  for (int i = 0, offered = -1; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    is_marked |= in->op == OP_REM && in->value == REMARK_RESIDENT;
    if (in->op == OP_LB && is_marked)
      reach_label(s, in->label);
    is_marked &= in->op != OP_LB;
    if (integer_written(in) == R31)
      offered = in->op == OP_WADDR ? in->label : -1;
    if (in->op == OP_WRUNTIME && in->mode == SERVICE_HANDLE && offered >= 0)
      reach_label(s, offered);
  }
}

// A call that never returns may stand just before another function.
static void follow(Search *s, int index) {
  const Translator *t = s->t;
  for (; index < (int)t->words->len && !s->is_resident[index]; index++) {
    Native word = g_array_index(t->words, Native, index);
    int at = g_array_index(t->origins, int, index);
    s->is_resident[index] = true;
    if (has_mark(word))
      g_array_append_vals(s->pending, &(int){index_of_mark(t, word.imm)}, 1);
    if (at >= 0 && program_at(t->program, at)->op == OP_WADDR)
      reach_label(s, program_at(t->program, at)->label);
    bool calls = word.op == N_CALL || word.op == N_GATE;
    if (!goes_on(word) || (calls && s->is_called[index + 1]))
      break;
  }
}

static Search search(const Translator *t) {
  g_autofree bool *is_called = g_new0(bool, t->words->len + 1);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
  Search s = {t, g_new0(bool, t->words->len + 1), is_called,
              g_new0(bool, program_length(t->program)), pending};
  for (guint i = 0; i < t->words->len; i++)
    if (g_array_index(t->words, Native, i).op == N_CALL)
      is_called[index_of_mark(t, g_array_index(t->words, Native, i).imm)] = true;
  if (t->facts.has_handlers)
    find_handlers(&s);
  for (guint done = 0; done < pending->len; done++)
    follow(&s, g_array_index(pending, int, done));
  return (Search){.is_resident = s.is_resident, .was_followed = s.was_followed};
}

bool *find_resident_words(const Translator *t) {
  Search found = search(t);
  g_free(found.was_followed);
  return found.is_resident;
}

bool *find_resident_objects(const Translator *t) {
  Search found = search(t);
  g_free(found.is_resident);
  return found.was_followed;
}
