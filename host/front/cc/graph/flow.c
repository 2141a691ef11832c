#include "front/cc/graph/flow.h"

enum { UNSEEN = -1, SEEN = -2 };

static void visit(Block *block, GPtrArray *postorder) {
  block->order = SEEN;
  for (int i = (int)block->successors->len - 1; i >= 0; i--)
    if (successor(block, i)->order == UNSEEN)
      visit(successor(block, i), postorder);
  g_ptr_array_add(postorder, block);
}

static void order_blocks(Graph *graph) {
  g_autoptr(GPtrArray) postorder = g_ptr_array_new();
  EACH (Block, block, graph->blocks)
    block->order = UNSEEN;
  visit(graph->blocks->pdata[0], postorder);
  g_ptr_array_set_size(graph->blocks, (int)postorder->len);
  EACH (Block, block, postorder) {
    block->order = (int)(postorder->len - 1 - block_index);
    graph->blocks->pdata[block->order] = block;
  }
}

static Block *common_dominator(Block *a, Block *b) {
  while (a != b)
    if (a->order > b->order)
      a = a->dominator;
    else
      b = b->dominator;
  return a;
}

static void find_dominators(Graph *graph) {
  for (bool changed = true; changed;) {
    changed = false;
    EACH (Block, block, graph->blocks) {
      Block *dominator = NULL;
      for (guint i = block->predecessors->len; i--;) { // the deepest first, so that it only climbs
        Block *from = block->predecessors->pdata[i];
        if (from->order == 0 || from->dominator)
          dominator = dominator ? common_dominator(dominator, from) : from;
      }
      changed |= dominator != block->dominator;
      block->dominator = dominator;
    }
  }
}

static void rank_blocks(Graph *graph) {
  Block **blocks = (Block **)graph->blocks->pdata;
  for (guint i = graph->blocks->len; i--;) {
    blocks[i]->subjects++;
    if (i)
      blocks[i]->dominator->subjects += blocks[i]->subjects;
  }
  g_autofree int *taken = g_new0(int, graph->blocks->len);
  for (guint i = 1; i < graph->blocks->len; i++) {
    const Block *above = blocks[i]->dominator;
    blocks[i]->rank = above->rank + 1 + taken[above->order];
    taken[above->order] += blocks[i]->subjects;
  }
}

bool dominates(const Block *above, const Block *below) {
  return below->subjects && below->rank >= above->rank &&
         below->rank < above->rank + above->subjects;
}

bool loop_holds(const Loop *loop, const Block *block) {
  const Loop *inner = block ? block->loop : NULL;
  while (inner && inner != loop)
    inner = inner->parent;
  return inner;
}

// Claims a block, or the outermost loop so far that holds it, and all that lead there.
static void claim(Loop *loop, Block *block) {
  Loop *inner = block->loop;
  while (inner && inner->parent)
    inner = inner->parent;
  if (inner == loop || block->order < 0)
    return;
  if (inner)
    inner->parent = loop;
  else
    block->loop = loop;
  EACH (Block, from, (inner ? inner->header : block)->predecessors)
    claim(loop, from);
}

static void find_loop(Graph *graph, Block *header) {
  Loop *loop = NULL;
  Block *outside = NULL;
  EACH (Block, from, header->predecessors) {
    if (!dominates(header, from)) {
      outside = from;
      continue;
    }
    if (!loop) {
      header->loop = loop = graph_allocate(graph, sizeof *loop);
      *loop = (Loop){header, .latch = from, .blocks = graph_list(graph)};
      g_ptr_array_add(graph->loops, loop);
    }
    claim(loop, from);
  }
  if (loop && outside && header->predecessors->len == 2)
    loop->preheader = outside;
  else if (loop)
    loop->latch = NULL;
}

void flow_analyse(Graph *graph) {
  order_blocks(graph);
  find_dominators(graph);
  rank_blocks(graph);
  for (int i = (int)graph->blocks->len - 1; i >= 0; i--)
    find_loop(graph, graph->blocks->pdata[i]);
  EACH (Block, block, graph->blocks)
    for (Loop *loop = block->loop; loop; loop = loop->parent)
      g_ptr_array_add(loop->blocks, block);
}
