// A rightly hinted branch costs the same either way, so the order only has to save jumps.
#include "front/cc/emit/layout.h"

#include "front/cc/emit/emitter.h"
#include "front/cc/emit/listing.h"
#include "front/cc/graph/flow.h"

enum { LONGEST_COPIED_BLOCK = 7, MOST_JUMPS_BACK = 12 };

typedef struct {
  Block *from, *to;
  double saving;
} Edge;

typedef struct {
  Listing *listing;
  const GArray *bodies;
  Block **next, **previous; // in the chains that fall through
} Layout;

static bool is_empty(const GArray *bodies, const Block *block) {
  return block->order && terminator(block)->kind == N_JUMP &&
         !g_array_index(bodies, Body, block->order).lines->len;
}

// One of them stands for a whole loop of empty blocks.
Block *landing(const GArray *bodies, Block *block) {
  for (int backward = 0; is_empty(bodies, block); block = successor(block, 0))
    if (successor(block, 0)->order <= block->order && backward++ == MOST_JUMPS_BACK)
      break;
  return block;
}

static Block *target(const Layout *layout, const Block *block, int index) {
  return landing(layout->bodies, successor(block, index));
}

static int exits_of(const Block *block) {
  return terminator(block)->kind == N_DISPATCH ? 0 : (int)block->successors->len;
}

static void find_needed(const Layout *layout, Block *block, bool *is_needed) {
  if (is_needed[block->order])
    return;
  is_needed[block->order] = true;
  for (guint i = 0; i < block->successors->len; i++)
    find_needed(layout, target(layout, block, (int)i), is_needed);
}

static int by_saving(const void *a, const void *b) {
  double first = ((const Edge *)a)->saving, second = ((const Edge *)b)->saving;
  return (first < second) - (first > second);
}

static void make_chains(Layout *layout, const Graph *graph, const bool *is_needed) {
  g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
  EACH (Block, block, graph->blocks)
    for (int i = 0; is_needed[block->order] && i < exits_of(block); i++) {
      double share = exits_of(block) == 1 ? 1 : MIN(block->taken, 1 - block->taken);
      Edge edge = {block, target(layout, block, i), block->frequency * share};
      g_array_append_val(edges, edge);
    }
  g_array_sort(edges, by_saving);
  g_autofree Block **other_end =
      g_memdup2(graph->blocks->pdata, graph->blocks->len * sizeof(Block *)); // of a chain
  for (guint i = 0; i < edges->len; i++) {
    Edge edge = g_array_index(edges, Edge, i);
    if (layout->next[edge.from->order] || layout->previous[edge.to->order])
      continue;
    Block *head = other_end[edge.from->order], *tail = other_end[edge.to->order];
    if (head != edge.to) {
      other_end[head->order] = tail;
      other_end[tail->order] = head;
      layout->next[edge.from->order] = edge.to;
      layout->previous[edge.to->order] = edge.from;
    }
  }
}

static bool is_next(const Block *block, const Block *next) {
  return next && block->order == next->order;
}

static void append_block(const Layout *layout, const Block *block, const Block *next, bool may_copy,
                         double taken);

static void append_exit(const Layout *layout, const Block *from, Instruction jump) {
  Line *line = lines_add(layout->listing->code, jump, terminator(from)->origin);
  line->bindings = body_of(layout->bodies, from)->at_end;
  line->lowered = body_of(layout->bodies, from)->lowered;
}

// Whether the block starts a loop that goes on only while two variables are equal, as in matching
// strings. Most such loops end at once, though one that has begun tends to go on.
static bool starts_match(const Block *from, const Block *block) {
  const Node *test = terminator(block);
  return block->loop && block->loop->header == block && !loop_holds(block->loop, from) &&
         test->kind == N_BRANCH && test->mode <= WORD_NE && test->in[1]->kind != N_CONSTANT &&
         !loop_holds(block->loop, successor(block, test->mode == WORD_EQ));
}

// A busy jump to a short block is replaced by a copy of the block, which may have its own hint.
static void go_to(const Layout *layout, const Block *from, Block *to, const Block *next,
                  bool may_copy) {
  const Body *body = body_of(layout->bodies, to);
  may_copy &= !body->has_labels && body->lines->len <= LONGEST_COPIED_BLOCK;
  if (may_copy && from->frequency > 1 && starts_match(from, to))
    append_block(layout, to, next, false, terminator(to)->mode == WORD_NE);
  else if (is_next(to, next))
    return;
  else if (may_copy && from->frequency > (exits_of(to) ? 1 : 0.1))
    append_block(layout, to, next, false, to->taken);
  else
    append_exit(
        layout, from,
        (Instruction){OP_PLIMM, .dest = P3F, .label = listing_block_label(layout->listing, to)});
}

static void append_block(const Layout *layout, const Block *block, const Block *next, bool may_copy,
                         double taken) {
  const Body *body = body_of(layout->bodies, block);
  g_array_append_vals(layout->listing->code, body->lines->data, body->lines->len);
  if (exits_of(block) == 1)
    go_to(layout, block, target(layout, block, 0), next, may_copy);
  if (exits_of(block) != 2)
    return;
  Block *ways[] = {target(layout, block, 0), target(layout, block, 1)};
  int way = is_next(ways[0], next) || (!is_next(ways[1], next) && taken < 0.5);
  Instruction branch = body->branch;
  if (way)
    branch_negate(&branch);
  branch.label = listing_block_label(layout->listing, ways[way]);
  branch.opt = (way ? 1 - taken : taken) > 0.5;
  append_exit(layout, block, branch);
  go_to(layout, block, ways[!way], next, false);
}

static void append_label(const Layout *layout, Block *block) {
  lines_add(layout->listing->code,
            (Instruction){OP_LB, .label = listing_block_label(layout->listing, block),
                          .opt = block->is_dispatched_to},
            (Origin){0});
}

void lay_out(Listing *listing, Graph *graph, const GArray *bodies) {
  guint count = graph->blocks->len;
  Layout layout = {listing, bodies, graph_allocate(graph, count * sizeof(Block *)),
                   graph_allocate(graph, count * sizeof(Block *))};
  bool *is_needed = graph_allocate(graph, count);
  find_needed(&layout, graph->blocks->pdata[0], is_needed);
  make_chains(&layout, graph, is_needed);
  GPtrArray *order = graph_list(graph);
  GPtrArray **skipped = graph_allocate(graph, count * sizeof *skipped); // the cases that land there
  EACH (Block, head, graph->blocks) {
    if (head->is_dispatched_to && !is_needed[head->order]) {
      GPtrArray **cases = &skipped[landing(bodies, head)->order];
      g_ptr_array_add(*cases = *cases ? *cases : graph_list(graph), head);
    }
    if (is_needed[head->order] && !layout.previous[head->order])
      for (Block *block = head; block; block = layout.next[block->order])
        g_ptr_array_add(order, block);
  }
  EACH (Block, block, order) {
    if (skipped[block->order])
      EACH (Block, each, skipped[block->order])
        append_label(&layout, each);
    append_label(&layout, block);
    append_block(&layout, block,
                 block_index + 1 < order->len ? order->pdata[block_index + 1] : NULL,
                 !graph->is_for_size, block->taken);
  }
}
