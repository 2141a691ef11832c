#include "front/cc/emit/live_ranges.h"

#include <stdlib.h>

typedef struct {
  Allocation *allocation;
  Segment *spans;        // of each block
  GArray *pieces;        // Segment: of the value that is being followed
  int *live_in;          // for each block, the last value found to be live at its start, plus 1
  int *ways, *first_way; // the orders of all blocks' predecessors, and where each block's begin
} Search;

typedef struct {
  const Node *value;
  const Block *block;
  int until;
} Use;

static void number_nodes(Allocation *allocation, Segment *spans) {
  EACH (Block, block, allocation->graph->blocks) {
    spans[block->order].from = 2 * allocation->count;
    EACH (Node, phi, block->phis)
      phi->number = allocation->count++;
    EACH (Node, node, block->nodes) {
      node->number = allocation->count++;
      if (is_call(node))
        g_ptr_array_add(allocation->calls, node);
    }
    spans[block->order].to = 2 * allocation->count;
  }
}

// Phis, parameters and results are each written together, as a group.
static int birth_of(const Search *search, const Node *node) {
  if (node->kind == N_PHI || node->kind == N_PARAMETER)
    return search->spans[node->block->order].from;
  int number = node->number;
  if (node->kind == N_RESULT) {
    Node **nodes = (Node **)node->block->nodes->pdata;
    while (nodes[number - nodes[0]->number]->kind == N_RESULT)
      number--;
  }
  return 2 * number + 1;
}

// A value may pass thousands of blocks, so their predecessors are copied to where they lie close.
static void list_ways(Search *search) {
  Graph *graph = search->allocation->graph;
  int *first = search->first_way = graph_allocate(graph, (graph->blocks->len + 1) * sizeof *first);
  EACH (Block, block, graph->blocks)
    first[block->order + 1] = first[block->order] + (int)block->predecessors->len;
  search->ways = graph_allocate(graph, first[graph->blocks->len] * sizeof *search->ways);
  EACH (Block, block, graph->blocks)
    EACH (Block, from, block->predecessors)
      search->ways[first[block->order] + from_index] = from->order;
}

static void extend(Search *search, const Node *value, int block, int until) {
  bool defines = block == value->block->order;
  Segment segment = {defines ? birth_of(search, value) : search->spans[block].from, until};
  GArray *pieces = search->pieces;
  Segment *last = pieces->len ? &g_array_index(pieces, Segment, pieces->len - 1) : NULL;
  if (last && segment.from <= last->to && last->from <= segment.to) // mostly, so few are sorted
    *last = (Segment){MIN(last->from, segment.from), MAX(last->to, segment.to)};
  else
    g_array_append_val(pieces, segment);
  if (defines || search->live_in[block] == value->number + 1)
    return;
  search->live_in[block] = value->number + 1;
  for (int way = search->first_way[block + 1]; way-- > search->first_way[block];)
    extend(search, value, search->ways[way], search->spans[search->ways[way]].to);
}

static void note_uses(Search *search, GArray *uses, const Node *node) {
  LiveRange *ranges = search->allocation->ranges;
  if (has_result(node)) {
    ranges[node->number].node = node;
    ranges[node->number].writes = node->block->frequency;
    ranges[node->number].recipe = node->kind <= N_ADDRESS ? node : NULL;
    g_array_append_vals(uses, &(Use){node, node->block, 2 * node->number + 2}, 1);
  }
  for (int i = 0; i < node->count; i++) {
    if (is_immediate(node->in[i]))
      continue;
    const Block *block = node->kind == N_PHI ? node->block->predecessors->pdata[i] : node->block;
    int until = node->kind == N_PHI ? search->spans[block->order].to : 2 * node->number + 1;
    ranges[node->in[i]->number].reads += block->frequency;
    g_array_append_vals(uses, &(Use){node->in[i], block, until}, 1);
  }
}

static int by_value(const void *a, const void *b) {
  return ((const Use *)a)->value->number - ((const Use *)b)->value->number;
}

static int by_start(const void *a, const void *b) {
  return ((const Segment *)a)->from - ((const Segment *)b)->from;
}

guint segments_before(const GArray *segments, int time) {
  guint low = 0, high = segments->len;
  while (low < high) {
    guint middle = (low + high) / 2;
    if (g_array_index(segments, Segment, middle).to <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool segments_overlap(const GArray *segments, Segment other) {
  guint next = segments_before(segments, other.from);
  return next < segments->len && g_array_index(segments, Segment, next).from < other.to;
}

// The pieces are joined where they touch.
static GArray *segments_of(GArray *pieces) {
  g_array_sort(pieces, by_start);
  Segment *all = (Segment *)pieces->data;
  guint last = 0;
  for (guint i = 1; i < pieces->len; i++)
    if (all[i].from <= all[last].to)
      all[last].to = MAX(all[last].to, all[i].to);
    else
      all[++last] = all[i];
  return g_array_append_vals(g_array_new(false, false, sizeof *all), all, last + 1);
}

Segment calls_during(const Allocation *allocation, Segment time) {
  int first = allocation->calls_before[(time.from + 1) / 2];
  return (Segment){first, MAX(first, allocation->calls_before[time.to / 2])};
}

static bool crosses_setjmp(const GArray *segments, const GPtrArray *setjmps) {
  EACH (Node, call, setjmps) {
    int time = 2 * call->number;
    guint next = segments_before(segments, time + 1);
    if (next < segments->len && g_array_index(segments, Segment, next).from <= time)
      return true;
  }
  return false;
}

static int *count_calls(const Allocation *allocation) {
  int *before = graph_allocate(allocation->graph, (allocation->count + 1) * sizeof *before);
  EACH (Node, call, allocation->calls)
    before[call->number + 1] = 1;
  for (int i = 0; i < allocation->count; i++)
    before[i + 1] += before[i];
  return before;
}

void find_live_ranges(Allocation *allocation) {
  Graph *graph = allocation->graph;
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Segment));
  Search search = {allocation, graph_allocate(graph, graph->blocks->len * sizeof(Segment)), pieces,
                   .live_in = graph_allocate(graph, graph->blocks->len * sizeof(int))};
  number_nodes(allocation, search.spans);
  list_ways(&search);
  allocation->calls_before = count_calls(allocation);
  GPtrArray *setjmps = graph_list(graph);
  EACH (Node, call, allocation->calls)
    if (call->callee.returns_twice)
      g_ptr_array_add(setjmps, call);
  allocation->ranges = graph_allocate(graph, allocation->count * sizeof(LiveRange));
  g_autoptr(GArray) uses = g_array_new(false, false, sizeof(Use));
  EACH (Block, block, graph->blocks) {
    EACH (Node, phi, block->phis)
      note_uses(&search, uses, phi);
    EACH (Node, node, block->nodes)
      note_uses(&search, uses, node);
  }
  g_array_sort(uses, by_value);
  for (guint i = 0; i < uses->len; i++) {
    Use use = g_array_index(uses, Use, i);
    extend(&search, use.value, use.block->order, use.until);
    if (i + 1 < uses->len && g_array_index(uses, Use, i + 1).value == use.value)
      continue;
    LiveRange *range = &allocation->ranges[use.value->number];
    range->segments = segments_of(pieces);
    range->own_segments = g_array_copy(range->segments);
    range->crosses_setjmp = crosses_setjmp(range->segments, setjmps);
    range->affinities = graph_list(graph);
    range->reg = NO_REGISTER;
    g_array_set_size(pieces, 0);
  }
}
