#include "front/cc/graph/tidy.h"

#include "front/cc/graph/flow.h"
#include <string.h>

enum { MOST_EQUALS = 64 }; // that are remembered, of one node

static void update_inputs(Node *node) {
  for (int i = 0; i < node->count; i++)
    while (node->in[i]->same)
      node->in[i] = node->in[i]->same;
}

static guint hash_node(const void *key) {
  const Node *node = key;
  guint hash = node->kind * 31 + node->value;
  for (int i = 0; i < node->count; i++)
    hash = hash * 31 + (guint)((uintptr_t)node->in[i] >> 4);
  return hash;
}

static gboolean are_equal(const void *first, const void *second) {
  const Node *a = first, *b = second;
  return a->kind == b->kind && a->value == b->value && a->mode == b->mode && a->count == b->count &&
         !memcmp(a->in, b->in, a->count * sizeof *a->in);
}

// The value of a phi that has only one, besides itself.
static Node *only_input(const Node *phi) {
  Node *only = NULL;
  for (int i = 0; i < phi->count; i++)
    if (phi->in[i] != phi && phi->in[i] != only) {
      if (only)
        return NULL;
      only = phi->in[i];
    }
  return only;
}

// The input that the node only passes on, now that a phi has turned out constant. Half of a 64-bit
// value may be a pointer, which the operation would spoil.
static Node *passed_on(const Node *node) {
  if (node->kind == N_SELECT)
    return node->in[2] == node->in[3] ? node->in[2] : NULL;
  for (int i = 0; i < 2 && (node->kind == N_ADD || (node->kind >= N_AND && node->kind <= N_XOR));
       i++)
    if (is_number(node->in[i], node->kind == N_AND ? -1 : 0))
      return node->in[!i];
  return NULL;
}

static bool varies_in(const Loop *loop, const Node *node) {
  for (int i = 0; i < node->count; i++)
    if (loop_holds(loop, node->in[i]->block))
      return true;
  return false;
}

static Block *coldest_place(const Node *node) {
  Block *best = node->block;
  for (Loop *loop = best->loop; loop && !varies_in(loop, node); loop = loop->parent) {
    Block *before = loop->header->dominator;
    if (before->frequency < best->frequency && terminator(before)->kind != N_DISPATCH)
      best = before;
  }
  return best;
}

// `known` maps a node to the list of its equals.
static void share_or_hoist(Graph *graph, GHashTable *known, Node *node) {
  GPtrArray *equals = g_hash_table_lookup(known, node);
  if (!equals)
    g_hash_table_insert(known, node, equals = graph_list(graph));
  EACH (Node, equal, equals)
    if (dominates(equal->block, node->block)) {
      node->same = equal;
      return;
    }
  if (equals->len == MOST_EQUALS)
    g_ptr_array_remove_index(equals, MOST_EQUALS / 2);
  g_ptr_array_add(equals, node);
  Block *place = is_pure(node) ? coldest_place(node) : node->block;
  if (place != node->block) {
    node->origin = terminator(place)->origin; // or a step would visit its line too early
    g_ptr_array_insert(place->nodes, (int)place->nodes->len - 1, node);
  }
  node->block = place;
}

static void share(Graph *graph) {
  g_autoptr(GHashTable) known = g_hash_table_new(hash_node, are_equal);
  EACH (Block, block, graph->blocks) {
    EACH (Node, phi, block->phis) {
      update_inputs(phi);
      phi->same = phi->same ? phi->same : only_input(phi);
      phi->uses = 0;
    }
    EACH (Node, node, block->nodes) {
      update_inputs(node);
      node->uses = 0;
      node->same = node->same ? node->same : passed_on(node);
      if (!node->same && (is_pure(node) || node->kind == N_DIV || node->kind == N_REM ||
                          node->kind == N_NONZERO || node->kind == N_CHECK))
        share_or_hoist(graph, known, node);
    }
  }
}

static void keep_used(GPtrArray *nodes, const Block *block) {
  int kept = 0;
  EACH (Node, node, nodes)
    if (!node->same && node->block == block && (node->uses || node->kind >= N_DIV))
      nodes->pdata[kept++] = node;
  g_ptr_array_set_size(nodes, kept);
}

void tidy(Graph *graph) {
  share(graph);
  g_autoptr(GPtrArray) needed = g_ptr_array_new();
  EACH (Block, block, graph->blocks)
    EACH (Node, node, block->nodes)
      if (node->kind >= N_DIV && !node->same)
        g_ptr_array_add(needed, node);
  EACH (Node, node, needed) {
    update_inputs(node);
    for (int i = 0; i < node->count; i++)
      if (!is_immediate(node->in[i]) && !node->in[i]->uses++ && node->in[i]->kind < N_DIV)
        g_ptr_array_add(needed, node->in[i]);
  }
  EACH (Block, block, graph->blocks) {
    keep_used(block->phis, block);
    keep_used(block->nodes, block);
  }
}
