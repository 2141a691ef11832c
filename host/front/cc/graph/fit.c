#include "front/cc/graph/fit.h"

#include "back/native/field.h"
#include "front/cc/graph/build.h"
#include "front/cc/graph/flow.h"
#include "front/cc/graph/tidy.h"

static bool fits(const Node *node, int bits) {
  return is_immediate(node) && node->width <= bits;
}

static bool is_indexed(const Node *address) {
  return address->kind == N_ADVANCE && !is_immediate(address->in[1]);
}

static void fit_access(Graph *graph, Node *access) {
  Node *address = access->in[0];
  bool is_shared = address->uses > 1;
  if (address->kind == N_ADVANCE && !address->mode &&
      fits(address->in[1], FIELD_BITS(OSE_RAW_OFFSET))) {
    access->value = address->in[1]->value;
    access->in[0] = address = address->in[0];
  }
  const Loop *loop = access->block->loop;
  if (access->kind != N_LOAD || !is_indexed(address) || address->block->loop != loop)
    return;
  // In `a[i]++` the store needs the address, but the load need not wait for it.
  bool would_wait = address->mode && address->block == access->block && !access->value;
  if ((is_shared || address->uses > 1) && !would_wait)
    return;
  if (access->value && (!loop || loop_holds(loop, address->in[0]->block)))
    return;
  access->in[0] = build_offset(graph, address->in[0], access->value);
  access->in[1] = address->in[1];
  access->mode = address->mode;
  access->count = 2;
  access->value = 0;
}

static bool may_be_immediate(const Node *node, int index) {
  const Node *operand = node->in[index];
  switch (node->kind) {
  case N_ADVANCE:
    return index == 1 && !node->mode && !node->value && fits(operand, FIELD_BITS(OSE_IMM));
  case N_ADD:
  case N_AND ... N_SAR: return index == 1 && fits(operand, FIELD_BITS(OSE_IMM));
  case N_SELECT:
  case N_CHECK:
  case N_BRANCH: return index > 1 || (index == 1 && fits(operand, FIELD_BITS(OSE_B)));
  default: return is_call(node) || node->kind >= N_RETURN;
  }
}

static void fit_node(Graph *graph, Node *node) {
  if (node->kind == N_LOAD || node->kind == N_STORE)
    fit_access(graph, node);
}

static void fit_constants(Graph *graph, Node *node) {
  if (node->kind == N_SHL && is_number(node->in[1], 1)) { // an addition has no bubble
    node->kind = N_ADD;
    node->in[1] = node->in[0];
  }
  for (int i = 0; i < node->count; i++)
    if (is_immediate(node->in[i]) && !may_be_immediate(node, i)) {
      int32_t value = node->in[i]->value;
      node->in[i] = node_add(graph, N_CONSTANT, 0, NULL);
      node->in[i]->value = value;
    }
}

void fit_operands(Graph *graph) {
  graph_rebuild(graph, fit_node);
  graph_rebuild(graph, fit_constants);
  tidy(graph);
}
