#include "front/cc/graph/accesses.h"

enum { FARTHEST_OVERWRITE = 64 };

static const Node *object_of(const Node *pointer) {
  for (int depth = 0; depth < 8; depth++)
    if (pointer->kind == N_ADVANCE)
      pointer = pointer->in[0];
    else if (pointer->kind == N_PHI && pointer->count == 2)
      for (int i = 0; i < 2 && pointer->kind == N_PHI && pointer->count == 2; i++)
        if (pointer->in[i]->kind == N_ADVANCE && pointer->in[i]->in[0] == pointer)
          pointer = pointer->in[!i];
  return pointer;
}

static bool overlap(const Node *a, const Node *b) {
  return a->value < b->value + type_bits(b->type) / 8 &&
         b->value < a->value + type_bits(a->type) / 8;
}

static bool is_in_frame(const Node *access) {
  return access->kind == N_GET || access->kind == N_PUT;
}

static bool is_indexed(const Node *access) {
  return access->kind == N_LOAD && access->count == 2;
}

bool may_overlap(const Node *a, const Node *b) {
  if (!a->type || !b->type)
    return false;
  if (!stores(b) && a->family && b->family && a->family != b->family) // a store may change the type
    return false;
  if (is_in_frame(a) || is_in_frame(b))
    return is_in_frame(a) && is_in_frame(b) && overlap(a, b);
  if (a->in[0] == b->in[0] && !is_indexed(a) && !is_indexed(b))
    return overlap(a, b);
  const Node *first = object_of(a->in[0]), *second = object_of(b->in[0]);
  return first->kind != N_ADDRESS || second->kind != N_ADDRESS || first->value == second->value;
}

static bool is_overwritten(Node *const *nodes) {
  const Node *store = nodes[0];
  for (int i = 1; i < FARTHEST_OVERWRITE && nodes[i]->kind < N_CALL; i++) {
    const Node *later = nodes[i];
    if (later->kind == N_STORE)
      return later->in[0] == store->in[0] && later->value == store->value &&
             later->type == store->type && later->origin.line == store->origin.line;
    if (may_overlap(store, later))
      break;
  }
  return false;
}

// The later store makes the same check, at the same line.
void drop_overwritten_stores(Graph *graph) {
  EACH (Block, block, graph->blocks) {
    int kept = 0;
    EACH (Node, node, block->nodes)
      if (node->kind != N_STORE || node->is_volatile ||
          !is_overwritten((Node **)block->nodes->pdata + node_index))
        block->nodes->pdata[kept++] = node;
    g_ptr_array_set_size(block->nodes, kept);
  }
}
