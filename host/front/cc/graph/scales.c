#include "front/cc/graph/scales.h"

#include "front/cc/graph/build.h"
#include "front/cc/graph/tidy.h"

static bool is_small(const Node *index, int32_t scale) {
  return index->width + (int)g_bit_storage(scale - 1) <= 32;
}

// The quick steps leave the bits of a stray pointer unspecified, or let them wrap. That will do for
// an access, but not for a comparison or a difference.
static void need_bits(Node *node) {
  if (node->needs_bits ||
      (node->kind != N_ADVANCE && node->kind != N_PHI && node->kind != N_SELECT))
    return;
  node->needs_bits = true;
  for (int i = 0; i < node->count; i++)
    need_bits(node->in[i]);
}

static void find_needs(const Graph *graph, bool has_variables_in_frame) {
  EACH (Block, block, graph->blocks)
    EACH (Node, node, block->nodes) {
      bool computes = (node->kind >= N_ADD && node->kind <= N_APART) || node->kind == N_SET ||
                      node->kind == N_MASK || node->kind == N_SELECT || node->kind == N_BRANCH;
      for (int i = 0; computes && i < MIN(node->count, 2); i++)
        need_bits(node->in[i]);
      if (has_variables_in_frame && node->kind == N_PUT)
        need_bits(node->in[0]);
    }
}

static Node *saturated(Graph *graph, Node *index, int32_t scale) {
  Node *product = build_with(graph, N_MUL, index, scale);
  if (is_small(index, scale))
    return product;
  Node *cut = build_extend(graph, index, 31 - (int)g_bit_storage(scale - 1), true);
  Test fits = {WORD_EQ, cut, index};
  return build_select(graph, fits, product, node_constant_of(graph, OUT_OF_REACH));
}

// The first of two steps is the index itself. That stays inside the object if the whole does, and
// loses the mark if the whole could wrap.
static void lower_step(Graph *graph, Node *step) {
  Node *scaled = step->in[1], *index = scaled->in[0];
  int32_t scale = scaled->in[1]->value;
  bool is_hoisted = scaled->block->loop != step->block->loop;
  if (step->needs_bits)
    return;
  if (scale == 2 || scale == 4) {
    step->in[1] = index;
    step->mode = scale / 2;
  } else if (scale == 8 && !is_hoisted && !is_small(index, scale)) {
    step->in[0] = node_add(graph, N_ADVANCE, 2, (Node *[]){step->in[0], index});
    step->in[0]->mode = step->mode = 2;
    step->in[1] = index;
  } else if (!is_hoisted && !is_small(index, scale) && scale < PROBED_SCALES) {
    step->in[1] = build_with(graph, N_MUL, index, scale - 1);
    step->in[0] = node_add(graph, N_ADVANCE, 2, (Node *[]){step->in[0], index});
    step->in[0]->value = scale;
  }
}

static void lower(Graph *graph, Node *node) {
  if (node->kind == N_SCALE)
    node->same = saturated(graph, node->in[0], node->in[1]->value);
  else if (node->kind == N_ADVANCE && node->in[1]->kind == N_SCALE)
    lower_step(graph, node);
}

void lower_scales(Graph *graph, bool has_variables_in_frame) {
  find_needs(graph, has_variables_in_frame);
  graph_rebuild(graph, lower);
  tidy(graph);
}
