#include "front/cc/graph/graph.h"

#include <string.h>

Graph *graph_new(void) {
  Graph *graph = g_new0(Graph, 1);
  graph->memory = g_ptr_array_new_with_free_func(g_free);
  graph->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  graph->constants = g_hash_table_new(NULL, NULL);
  graph->blocks = graph_list(graph);
  graph->loops = graph_list(graph);
  graph->frame_bytes = 4;
  graph->at = block_new(graph);
  return graph;
}

void graph_free(Graph *graph) {
  g_ptr_array_unref(graph->memory);
  g_ptr_array_unref(graph->lists);
  g_hash_table_unref(graph->constants);
  g_free(graph);
}

void *graph_allocate(Graph *graph, size_t size) {
  void *memory = g_malloc0(size + 1);
  g_ptr_array_add(graph->memory, memory);
  return memory;
}

GPtrArray *graph_list(Graph *graph) {
  GPtrArray *list = g_ptr_array_new();
  g_ptr_array_add(graph->lists, list);
  return list;
}

void graph_add_point(Graph *graph, const Binding *bindings, int count) {
  const ProgramPoint *last = graph->origin.point;
  size_t size = count * sizeof *bindings;
  ProgramPoint *point = graph_allocate(graph, sizeof *point);
  *point = (ProgramPoint){graph->points++, graph->at, .count = count};
  if (count && last && last->count == count && !memcmp(last->bindings, bindings, size))
    point->bindings = last->bindings;
  else if (count)
    point->bindings = memcpy(graph_allocate(graph, size), bindings, size);
  graph->origin.point = point;
}

Block *block_new(Graph *graph) {
  Block *block = graph_allocate(graph, sizeof *block);
  *block = (Block){graph_list(graph), graph_list(graph), graph_list(graph), graph_list(graph),
                   .label = -1};
  g_ptr_array_add(graph->blocks, block);
  return block;
}

void block_connect(Block *from, Block *to) {
  g_ptr_array_add(from->successors, to);
  g_ptr_array_add(to->predecessors, from);
}

Node *node_add(Graph *graph, Kind kind, int count, Node *const *in) {
  Block *block = graph->at;
  Node *node = graph_allocate(graph, sizeof *node + MAX(count, 2) * sizeof *in);
  *node = (Node){kind,           .in = (Node **)(node + 1), .count = count,
                 .block = block, .origin = graph->origin,   .width = 32};
  if (in)
    memcpy(node->in, in, count * sizeof *in);
  if (kind == N_PHI)
    g_ptr_array_add(block->phis, node);
  else
    g_ptr_array_insert(block->nodes, (int)block->nodes->len - (terminator(block) != NULL), node);
  return node;
}

Node *node_constant_of(Graph *graph, uint32_t value) {
  Node *node = g_hash_table_lookup(graph->constants, GUINT_TO_POINTER(value));
  if (!node) {
    node = graph_allocate(graph, sizeof *node);
    *node = (Node){N_CONSTANT, (int32_t)value, .zeros = ~value,
                   .width = 32 - __builtin_clrsb((int32_t)value)};
    g_hash_table_insert(graph->constants, GUINT_TO_POINTER(value), node);
  }
  return node;
}

void graph_rebuild(Graph *graph, void (*change)(Graph *, Node *)) {
  EACH (Block, block, graph->blocks) {
    GPtrArray *nodes = block->nodes;
    block->nodes = graph_list(graph);
    graph->at = block;
    EACH (Node, node, nodes) {
      graph->origin = node->origin;
      change(graph, node);
      g_ptr_array_add(block->nodes, node);
    }
  }
}
