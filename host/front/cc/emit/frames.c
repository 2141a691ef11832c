#include "front/cc/emit/frames.h"

// Of a block and those that it dominates.
typedef struct {
  double cost; // how often they lower the base
  int exits, exits_by_branch;
  bool is_framed;
} Region;

int stacked_bytes(const Node *call) {
  return call->kind == N_CALL ? 4 * MAX(arguments_of(call) - REGISTER_ARGUMENTS, 0) : 0;
}

bool needs_frame(const Allocation *allocation, const Node *node) {
  return node->kind == N_CALL &&
         (stacked_bytes(node) || clobbers(node, allocation->return_address.reg) ||
          (node->callee.uses_frame && allocation->frame_bytes > 4));
}

static double own_cost(const Allocation *allocation, const Block *block) {
  EACH (Node, node, block->nodes)
    if (needs_frame(allocation, node))
      return block->frequency;
  return 0;
}

// An edge leaves each region that holds its start, up to that of its end's dominator.
static void count_exits(const Graph *graph, Region *regions) {
  EACH (Block, block, graph->blocks)
    EACH (Block, to, block->successors) {
      int by_branch = terminator(block)->kind != N_JUMP;
      regions[block->order].exits++;
      regions[block->order].exits_by_branch += by_branch;
      regions[to->dominator->order].exits--;
      regions[to->dominator->order].exits_by_branch -= by_branch;
    }
}

bool *find_framed_blocks(const Allocation *allocation) {
  Graph *graph = allocation->graph;
  g_autofree Region *regions = g_new0(Region, graph->blocks->len);
  count_exits(graph, regions);
  for (guint i = graph->blocks->len; i--;) {
    const Block *block = graph->blocks->pdata[i];
    Region *region = &regions[i], *above = i ? &regions[block->dominator->order] : &(Region){0};
    double whole = block->frequency + (graph->is_for_size ? region->exits / 2.0 : 0);
    region->cost += own_cost(allocation, block);
    region->is_framed = !region->exits_by_branch && region->cost && whole <= region->cost * 1.25;
    above->cost += region->is_framed ? whole : region->cost;
    above->exits += region->exits;
    above->exits_by_branch += region->exits_by_branch;
  }
  bool *is_framed = graph_allocate(graph, graph->blocks->len);
  EACH (Block, block, graph->blocks)
    is_framed[block->order] =
        regions[block->order].is_framed || (block->order && is_framed[block->dominator->order]);
  return is_framed;
}
