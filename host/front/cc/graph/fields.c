#include "front/cc/graph/fields.h"

#include "back/native/field.h"
#include "front/cc/graph/tidy.h"

// The count of a shift or a rotation by a constant; otherwise -1.
static int count_of(const Node *node, Kind kind) {
  return node->kind == kind && is_immediate(node->in[1]) ? node->in[1]->value & 31 : -1;
}

static void make_unary(Node *node, Kind kind, Node *source) {
  node->kind = kind;
  node->in[0] = source;
  node->count = 1;
}

static void make_field(Node *node, Node *source, int first, int bits) {
  make_unary(node, N_FIELD, source);
  node->mode = first;
  node->value = bits % 32;
}

// A mask may lack the bits that are known to be 0.
static void fuse_mask(Graph *graph, Node *node) {
  Node *a = node->in[0], *mask = node->in[1];
  int bits = (int)g_bit_storage((uint32_t)mask->value);
  if (bits == 32 || ~(mask->value | a->zeros | ~0U << bits))
    return;
  int first = MAX(count_of(a, N_SHR), count_of(a, N_SAR));
  bool is_one_word = mask->width <= FIELD_BITS(OSE_IMM);
  bool may_replace = a->uses == 1 || !is_one_word;
  if (may_replace && a->kind == N_FIELD && !a->value)
    make_field(node, a->in[0], a->mode, bits);
  else if (may_replace && first >= 0 && first + bits <= 32)
    make_field(node, a->in[0], first, bits);
  else if (!is_one_word && (!node->block->loop || graph->is_for_size)) // a loop can keep the mask
    make_field(node, a, 0, bits);
}

// Whether it is 32 less the count, as far as the shifter can tell.
static bool is_rest(const Node *rest, const Node *count) {
  return rest->kind == N_SUB && rest->in[1] == count && is_immediate(rest->in[0]) &&
         rest->in[0]->value % 32 == 0;
}

static void fuse_halves(Node *node, const Node *up, const Node *down) {
  if (up->kind != N_SHL || down->kind != N_SHR || up->in[0] != down->in[0])
    return;
  bool is_left = is_rest(down->in[1], up->in[1]);
  if (count_of(up, N_SHL) > 0 && count_of(up, N_SHL) + count_of(down, N_SHR) == 32) {
    make_field(node, up->in[0], count_of(down, N_SHR), 32);
  } else if (node->kind == N_OR && (is_left || is_rest(up->in[1], down->in[1]))) {
    node->kind = is_left ? N_ROL : N_ROR;
    node->in[0] = up->in[0];
    node->in[1] = (is_left ? up : down)->in[1];
  }
}

static void fuse_shifts(Node *node) {
  int down = count_of(node, node->kind), up = count_of(node->in[0], N_SHL);
  if (up <= 0 || down < up)
    return;
  if (node->kind == N_SHR) {
    make_field(node, node->in[0]->in[0], down - up, 32 - down);
  } else if (down == up && (up == 24 || up == 16)) {
    make_unary(node, N_SIGN, node->in[0]->in[0]);
    node->mode = up == 16;
  }
}

static void fuse(Graph *graph, Node *node) {
  if (node->kind == N_AND && is_immediate(node->in[1]))
    fuse_mask(graph, node);
  else if (node->kind == N_SHR || node->kind == N_SAR)
    fuse_shifts(node);
  else if (count_of(node, N_ROR) >= 0)
    make_field(node, node->in[0], count_of(node, N_ROR), 32);
  else if (count_of(node, N_ROL) >= 0)
    make_field(node, node->in[0], -count_of(node, N_ROL) & 31, 32);
  for (int i = 0; i < 2 && (node->kind == N_OR || node->kind == N_XOR || node->kind == N_ADD); i++)
    fuse_halves(node, node->in[i], node->in[!i]);
}

void fuse_fields(Graph *graph) {
  graph_rebuild(graph, fuse);
  tidy(graph);
}
