#include "front/cc/emit/tails.h"

#include "front/cc/emit/layout.h"

enum { MOST_ROUNDS = 12, MOST_RIVALS = 32 };

static Line *line_from_end(const Body *body, guint count) {
  return &g_array_index(body->lines, Line, body->lines->len - 1 - count);
}

// A trap or a backtrace must name the right line.
static bool shows_its_line(const Instruction *in) {
  return (in->op >= OP_WLOAD && in->op <= OP_WSTORE) || in->op == OP_WDIV || in->op == OP_WREM ||
         is_word_call(in->op) || (in->op == OP_WRUNTIME && in->mode != SERVICE_RELEASE);
}

static bool does_the_same(const Instruction *a, const Instruction *b) {
  return a->op == b->op && a->dest == b->dest && a->a == b->a && a->b == b->b &&
         a->type == b->type && a->mode == b->mode && a->constant == b->constant &&
         a->value == b->value && a->label == b->label;
}

static bool are_alike(const Line *first, const Line *second) {
  const Instruction *a = &first->instruction, *b = &second->instruction;
  return does_the_same(a, b) && first->lowered == second->lowered &&
         (!shows_its_line(a) ||
          (a->line == b->line && a->file == b->file && first->scope == second->scope));
}

static const Block *target_of(const GArray *bodies, const Block *block, guint way) {
  return way < block->successors->len ? landing(bodies, successor(block, (int)way)) : NULL;
}

// How many words merging them would save. `length` gets the number of lines.
static int saving_of(const GArray *bodies, const Block *first, const Block *second, guint *length) {
  const Body *a = body_of(bodies, first), *b = body_of(bodies, second);
  Kind kind = terminator(first)->kind;
  guint most = MIN(a->lines->len, b->lines->len);
  if (kind != terminator(second)->kind ||
      target_of(bodies, first, 1) != target_of(bodies, second, 1) ||
      (kind == N_BRANCH && !does_the_same(&a->branch, &b->branch)))
    return 0;
  for (*length = 0;
       *length < most && are_alike(line_from_end(a, *length), line_from_end(b, *length));)
    ++*length;
  return (int)*length + (kind == N_BRANCH) - (kind != N_JUMP && *length < most);
}

static void jump_instead(Graph *graph, Block *block, Block *to) {
  graph->origin = terminator(block)->origin;
  graph->at = block;
  block->nodes = graph_list(graph);
  block->successors = graph_list(graph);
  node_add(graph, N_JUMP, 0, NULL);
  block_connect(block, to);
}

static void cut(Graph *graph, GArray *bodies, Block *block, guint length, Block *tail) {
  Body *body = body_of(bodies, block);
  body->lowered = length ? line_from_end(body, length - 1)->lowered : body->lowered;
  body->at_end = (LineBindings){0};
  g_array_set_size(body->lines, body->lines->len - length);
  jump_instead(graph, block, tail);
}

// Where the variables are may differ on the two ways, so the tail does not say.
static Block *merge(Graph *graph, GArray *bodies, Block *first, Block *second, guint length) {
  Block *tail = block_new(graph);
  Body body = *body_of(bodies, first);
  *tail = (Block){.phis = tail->phis,
                  .nodes = first->nodes,
                  .predecessors = tail->predecessors,
                  .successors = first->successors,
                  .label = -1,
                  .taken = first->taken,
                  .order = (int)bodies->len,
                  .frequency = first->frequency};
  body.lines = g_array_new(false, false, sizeof(Line));
  body.at_end = (LineBindings){0};
  for (guint i = length; i--;) {
    Line line = *line_from_end(body_of(bodies, first), i);
    line.bindings = body.at_end;
    g_array_append_val(body.lines, line);
  }
  g_array_append_val(bodies, body);
  cut(graph, bodies, first, length, tail);
  cut(graph, bodies, second, length, tail);
  return tail;
}

static bool merge_with_best(Graph *graph, GArray *bodies, GPtrArray *rivals, Block *block) {
  int most = 0;
  guint best = 0, best_length = 0;
  for (guint i = rivals->len - MIN(rivals->len, MOST_RIVALS), length = 0; i < rivals->len; i++) {
    int saving = saving_of(bodies, rivals->pdata[i], block, &length);
    if (saving > most)
      most = saving, best = i, best_length = length;
  }
  if (most)
    block = merge(graph, bodies, g_ptr_array_steal_index(rivals, best), block, best_length);
  g_ptr_array_add(rivals, block);
  return most;
}

// A merge may leave other blocks with the same target.
void merge_tails(Graph *graph, GArray *bodies) {
  bool has_merged = true;
  for (int round = 0; round < MOST_ROUNDS && has_merged; round++) {
    g_autoptr(GHashTable) by_target =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    has_merged = false;
    for (guint i = 0, count = graph->blocks->len; i < count; i++) {
      Block *block = graph->blocks->pdata[i];
      const Block *target = target_of(bodies, block, 0);
      if (terminator(block)->kind == N_DISPATCH || landing(bodies, block) != block)
        continue;
      GPtrArray *rivals = g_hash_table_lookup(by_target, target);
      if (!rivals)
        g_hash_table_insert(by_target, (void *)target, rivals = g_ptr_array_new());
      has_merged |= merge_with_best(graph, bodies, rivals, block);
    }
  }
}
