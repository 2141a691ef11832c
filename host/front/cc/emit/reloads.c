#include "front/cc/emit/reloads.h"

#include "front/cc/graph/estimate.h"
#include <string.h>

enum { PASSES = 3 };         // round the loops
enum { LONGEST_LOOK = 200 }; // in nodes

typedef struct {
  Registers read, lost; // whichever comes first
} FirstUses;

static Registers register_of(const Allocation *allocation, const Node *node) {
  int reg = is_immediate(node) ? NO_REGISTER : range_of(allocation, node)->reg;
  return reg == NO_REGISTER ? 0 : (Registers)1 << reg;
}

// An argument can come straight from the frame.
static Registers reads_of(const Allocation *allocation, const Node *node) {
  Registers read = 0;
  for (int i = 0; i < node->count && !is_call(node) && !arguments_of(node); i++)
    read |= register_of(allocation, node->in[i]);
  return read;
}

static Registers writes_of(const Allocation *allocation, const Node *node) {
  if (node->kind != N_JUMP)
    return has_result(node) ? register_of(allocation, node) : 0;
  Registers written = 0;
  const Block *to = successor(node->block, 0);
  int index = to->phis->len ? predecessor_index(to, node->block) : 0;
  EACH (Node, phi, to->phis)
    written |= is_moved(allocation, phi, index) ? register_of(allocation, phi) : 0;
  return written;
}

static Registers clobbers_of(const Node *node) {
  return is_call(node) ? node->callee.clobbers : 0;
}

static FirstUses first_uses(const Allocation *allocation, Node *const *nodes) {
  FirstUses uses = {0};
  for (int i = 0; !i || nodes[i - 1]->kind < N_JUMP; i++) {
    if (i == LONGEST_LOOK)
      return (FirstUses){uses.read, ~uses.read};
    uses.read |= reads_of(allocation, nodes[i]) & ~uses.lost;
    uses.lost |= (writes_of(allocation, nodes[i]) | clobbers_of(nodes[i])) & ~uses.read;
  }
  return uses;
}

static double share_of(const Graph *graph, const Block *from, int way) {
  return graph->is_for_size ? 1.0 / from->successors->len : edge_probability(from, way);
}

static void find_need(const Allocation *allocation, const Arrival *arrivals, Node *const *nodes,
                      float *need) {
  const Block *block = nodes[0]->block;
  FirstUses uses = first_uses(allocation, nodes);
  float later[ALLOCATABLE] = {0};
  EACH (Block, to, block->successors) {
    float share = (float)share_of(allocation->graph, block, (int)to_index);
    for (int reg = 0; reg < ALLOCATABLE; reg++)
      later[reg] += share * arrivals[to->order].need[reg];
  }
  for (int reg = 0; reg < ALLOCATABLE; reg++)
    need[reg] = uses.read >> reg & 1 ? 1 : uses.lost >> reg & 1 ? 0 : later[reg];
}

// Less than certain, since an early load spares a wait.
static float likely(const Graph *graph) {
  return graph->is_for_size ? 0.99F : 0.7F;
}

Registers registers_needed(const Allocation *allocation, const Arrival *arrivals,
                           Node *const *nodes) {
  float need[ALLOCATABLE];
  find_need(allocation, arrivals, nodes, need);
  Registers needed = 0;
  for (int reg = 0; reg < ALLOCATABLE; reg++)
    needed |= (Registers)(need[reg] > likely(allocation->graph)) << reg;
  return needed;
}

static int start_of(const Block *block) {
  return 2 * ((const Node *)(block->phis->len ? block->phis : block->nodes)->pdata[0])->number;
}

static guint blocks_before(const Graph *graph, int time) {
  guint low = 0;
  for (guint high = graph->blocks->len; low < high;)
    if (start_of(graph->blocks->pdata[(low + high) / 2]) < time)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

static void find_holders(const Allocation *allocation, Arrival *arrivals) {
  for (const LiveRange *range = allocation->ranges; range < allocation->ranges + allocation->count;
       range++)
    for (guint i = 0; range->is_saved && i < range->segments->len; i++) {
      Segment time = g_array_index(range->segments, Segment, i);
      for (guint block = blocks_before(allocation->graph, time.from),
                 end = blocks_before(allocation->graph, time.to);
           block < end; block++)
        arrivals[block].holders[range->reg] = range;
    }
}

// The chance that each register is fresh on the way in. Jumps back count once they are known.
static void find_freshness(const Graph *graph, const Block *block, float (*at_ends)[ALLOCATABLE],
                           bool knows_all, float *fresh) {
  double total = 0;
  EACH (Block, from, block->predecessors) {
    if (from->order < 0 || (!knows_all && from->order >= block->order))
      continue;
    double flow = graph->is_for_size ? 1 : from->frequency / from->successors->len + 1e-9;
    total += flow;
    for (int reg = 0; reg < ALLOCATABLE; reg++)
      fresh[reg] += (float)(flow / total) * (at_ends[from->order][reg] - fresh[reg]);
  }
}

// Reloading on the stale ways in must cost less than it would save afterwards.
static void choose_stale(const Allocation *allocation, const Block *block, Arrival *arrival,
                         float *fresh) {
  const Graph *graph = allocation->graph;
  arrival->stale = 0;
  for (int reg = 0; reg < ALLOCATABLE; reg++) {
    const LiveRange *range = arrival->holders[reg];
    bool pays =
        graph->is_for_size ? fresh[reg] > likely(graph) : fresh[reg] + arrival->need[reg] > 0.999;
    bool is_stale = range && (range->recipe || range->is_saved_early) && !pays;
    arrival->stale |= (Registers)is_stale << reg;
    if (block->predecessors->len > 1)
      fresh[reg] = !is_stale;
    if (arrival->need[reg] > likely(graph))
      fresh[reg] = 1;
  }
}

static void follow_freshness(const Allocation *allocation, const Block *block, float *fresh) {
  Registers renewed = 0, lost = 0;
  EACH (Node, node, block->nodes) {
    renewed =
        (renewed | reads_of(allocation, node) | writes_of(allocation, node)) & ~clobbers_of(node);
    lost |= clobbers_of(node);
  }
  for (int reg = 0; reg < ALLOCATABLE; reg++)
    fresh[reg] = renewed >> reg & 1 ? 1 : lost >> reg & 1 ? 0 : fresh[reg];
}

Arrival *plan_reloads(const Allocation *allocation) {
  Graph *graph = allocation->graph;
  Arrival *arrivals = graph_allocate(graph, graph->blocks->len * sizeof *arrivals);
  float(*at_ends)[ALLOCATABLE] = graph_allocate(graph, graph->blocks->len * sizeof *at_ends);
  find_holders(allocation, arrivals);
  for (int pass = 0; pass < PASSES && allocation->calls->len; pass++)
    for (guint i = graph->blocks->len; i--;)
      find_need(allocation, arrivals, (Node **)((Block *)graph->blocks->pdata[i])->nodes->pdata,
                arrivals[i].need);
  for (int pass = 0; pass < PASSES && allocation->calls->len; pass++)
    EACH (Block, block, graph->blocks) {
      float fresh[ALLOCATABLE] = {0};
      find_freshness(graph, block, at_ends, pass, fresh);
      choose_stale(allocation, block, &arrivals[block->order], fresh);
      follow_freshness(allocation, block, fresh);
      memcpy(at_ends[block->order], fresh, sizeof fresh);
    }
  return arrivals;
}
