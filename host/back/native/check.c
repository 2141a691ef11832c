// Holds the runtime to its declarations. A call counts as just what its routine declares; a jump is
// followed wherever it leads, through a return register too.
#include "back/native/source.h"

#include <string.h>

// What a return register holds, unless it is a statement's index.
enum { HOLDS_NOTHING = -1, HOLDS_RETURN = -2, HOLDS_OUTER_RETURN = -3 };

typedef struct {
  int statement, holds[MOST_BACKS];
} Position;

typedef struct {
  Position at;
  uint64_t defined, changed; // temporaries: on every path to here, and on any
} State;

typedef struct {
  const NativeSource *source;
  const NativeLabel *root;
  GHashTable *states; // by their position
  GPtrArray *waiting;
  bool *is_reached;
  GError **error;
} Walk;

static guint hash_position(const void *position) {
  return ((const Position *)position)->statement;
}

static gboolean same_position(const void *a, const void *b) {
  return !memcmp(a, b, sizeof(Position));
}

static bool go_to(Walk *w, State state, int statement) {
  state.at.statement = statement;
  State *known = g_hash_table_lookup(w->states, &state.at);
  if (known && !(known->defined & ~state.defined) && !(state.changed & ~known->changed))
    return true;
  if (!known)
    g_hash_table_add(w->states, known = g_memdup2(&state, sizeof state));
  known->defined &= state.defined;
  known->changed |= state.changed;
  g_ptr_array_add(w->waiting, known);
  return true;
}

static bool require_none(Walk *w, const Statement *s, uint64_t temporaries, const char *fault) {
  return !temporaries ||
         statement_fail(s, w->error, "in '%s', %c%02X %s", w->root->name,
                        s->is_privileged ? 'K' : 'R', __builtin_ctzll(temporaries), fault);
}

static bool complain(Walk *w, const Statement *s, const char *fault) {
  return statement_fail(s, w->error, "in '%s', %s", w->root->name, fault);
}

static bool return_from_root(Walk *w, const Statement *s, State state) {
  const NativeLabel *routine = w->root;
  if (routine->kind != LABEL_ROUTINE)
    return true;
  for (int back = 0; back < MOST_BACKS; back++)
    if (!(routine->spoils.backs >> back & 1) && state.at.holds[back] != HOLDS_OUTER_RETURN)
      return complain(w, s, "an outer routine's return register is spoilt");
  uint64_t declared = routine->gives.temporaries | routine->spoils.temporaries;
  return require_none(w, s, routine->gives.temporaries & ~state.defined, "may not be given") &&
         require_none(w, s, state.changed & ~declared, "is spoilt, but not declared");
}

static bool jump_through(Walk *w, const Statement *s, State state, int back) {
  int held = state.at.holds[back];
  return held >= 0              ? go_to(w, state, held)
         : held == HOLDS_RETURN ? return_from_root(w, s, state)
                                : complain(w, s, "this register holds no address to return to");
}

static bool call(Walk *w, const Statement *s, State state, const NativeLabel *routine) {
  if (routine->kind != LABEL_ROUTINE || routine->back != s->back_written)
    return complain(w, s, "this calls no routine that returns through this register");
  if (!require_none(w, s, routine->takes.temporaries & ~state.defined, "is taken, but undefined"))
    return false;
  state.defined = (state.defined & ~routine->spoils.temporaries) | routine->gives.temporaries;
  state.changed |= routine->spoils.temporaries | routine->gives.temporaries;
  for (int back = 0; back < MOST_BACKS; back++)
    if (routine->spoils.backs >> back & 1)
      state.at.holds[back] = HOLDS_NOTHING;
  return go_to(w, state, state.at.statement + 1);
}

static bool step_word(Walk *w, const Statement *s, State state, const NativeLabel *target) {
  NativeOp op = s->word.op;
  if (!require_none(w, s, s->reads & ~state.defined, "is read, but may be undefined"))
    return false;
  bool crosses =
      target && statement_at(w->source, target->statement)->is_privileged != s->is_privileged;
  if (crosses && op != N_GATE && op != N_POINT)
    return complain(w, s, "this goes between the kernel and the support library");
  if (op == N_CALL && target)
    return call(w, s, state, target);

  state.defined |= s->writes;
  state.changed |= s->writes;
  if (s->back_written != NO_BACK)
    state.at.holds[s->back_written] = op == N_POINT && target ? target->statement
                                      : op == N_MOVE && s->back_read != NO_BACK
                                          ? state.at.holds[s->back_read]
                                          : HOLDS_NOTHING;
  if (op == N_SET_CODE) // the loader's vector goes on through the innermost return register
    return jump_through(w, s, state, 0);
  if ((op == N_JUMP_TO || op == N_SWITCH) && s->back_read != NO_BACK)
    return jump_through(w, s, state, s->back_read);
  if (native_is_branch(op) && target)
    go_to(w, state, target->statement);
  return op == N_JUMP || native_jumps_to_pointer(op) || go_to(w, state, state.at.statement + 1);
}

static bool step(Walk *w, State state) {
  const Statement *s = statement_at(w->source, state.at.statement);
  const NativeLabel *target = s->target == NO_LABEL ? NULL : label_numbered(w->source, s->target);
  w->is_reached[state.at.statement] = true;
  if (s->kind >= DOES_PAD)
    return complain(w, s, "the code runs off its end");
  if (s->is_optional && target && target->statement == UNDEFINED)
    return complain(w, s, "no module has this routine");
  if (s->kind == DOES_WORD)
    return step_word(w, s, state, target);
  if (target && target->statement != UNDEFINED) {
    if (target->kind != LABEL_HANDLER)
      return complain(w, s, "this hook's name belongs to something that is no handler");
    go_to(w, state, target->statement);
  }
  return go_to(w, state, state.at.statement + 1);
}

static bool walk_from(const NativeSource *source, const NativeLabel *root, bool *is_reached,
                      GError **error) {
  g_autoptr(GHashTable) states = g_hash_table_new_full(hash_position, same_position, g_free, NULL);
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  Walk w = {source, root, states, waiting, is_reached, error};
  State state = {.defined = root->takes.temporaries};
  for (int back = 0; back < MOST_BACKS; back++) {
    bool returns = root->kind == LABEL_ROUTINE ? back == root->back : root->takes.backs >> back & 1;
    state.at.holds[back] = returns ? HOLDS_RETURN : HOLDS_OUTER_RETURN;
  }
  go_to(&w, state, root->statement);
  while (waiting->len)
    if (!step(&w, *(State *)g_ptr_array_steal_index(waiting, waiting->len - 1)))
      return false;
  return true;
}

bool native_check(const NativeSource *source, GError **error) {
  g_autofree bool *is_reached = g_new0(bool, source->statements->len);
  for (int i = 0; i < (int)source->labels->len; i++) {
    const NativeLabel *label = label_numbered(source, i);
    if (label->kind != LABEL_PLAIN && label->kind != LABEL_HANDLER &&
        !walk_from(source, label, is_reached, error))
      return false;
  }
  for (int i = 0; i < (int)source->statements->len; i++)
    if (!is_reached[i] && statement_at(source, i)->kind < DOES_PAD)
      return statement_fail(statement_at(source, i), error, "nothing reaches this word");
  return true;
}
