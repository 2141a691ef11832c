#include "front/cc/graph/induction.h"

#include "front/cc/graph/build.h"
#include "front/cc/graph/flow.h"
#include "front/cc/graph/tidy.h"

enum { DEEPEST_EXPRESSION = 6, MOST_POINTERS = 12 };

typedef struct {
  Graph *graph;
  Loop *loop;
  int entry, back;   // which input of a phi is which
  GHashTable *users; // of each phi at the head of a loop
} Reduction;

static bool varies(const Reduction *r, const Node *node) {
  return loop_holds(r->loop, node->block);
}

static bool is_sum(const Node *node) {
  return node->kind == N_ADD || node->kind == N_ADVANCE;
}

// NULL unless the node is a counter.
static Node *counter_step(const Reduction *r, const Node *phi) {
  if (phi->kind != N_PHI || phi->block != r->loop->header || !is_sum(phi->in[r->back]))
    return NULL;
  Node *const *in = phi->in[r->back]->in;
  Node *step = in[0] == phi ? in[1] : in[1] == phi ? in[0] : NULL;
  return step && !varies(r, step) ? step : NULL;
}

// How much the node grows in an iteration, computed before the loop; NULL if that is not fixed.
static Node *step_of(const Reduction *r, Node *node, int depth) {
  if (!varies(r, node))
    return node_constant_of(r->graph, 0);
  if (node->kind == N_PHI)
    return counter_step(r, node);
  if (node->kind == N_SCALE) {
    Node *step = step_of(r, node->in[0], depth + 1);
    return step ? build_scale(r->graph, step, node->in[1]->value) : NULL;
  }
  bool adds = is_sum(node) || node->kind == N_SUB;
  if (depth >= DEEPEST_EXPRESSION || (!adds && node->kind != N_MUL && node->kind != N_SHL))
    return NULL;
  bool swaps = node->kind == N_MUL && !varies(r, node->in[0]);
  Node *a = step_of(r, node->in[swaps], depth + 1), *b = node->in[!swaps];
  b = adds ? step_of(r, b, depth + 1) : varies(r, b) ? NULL : b;
  return a && b ? build(r->graph, is_sum(node) ? N_ADD : node->kind, a, b) : NULL;
}

// The first value of a node that has a step.
static Node *start_of(const Reduction *r, Node *node) {
  if (!varies(r, node))
    return node;
  if (node->kind == N_PHI)
    return node->in[r->entry];
  Node *a = start_of(r, node->in[0]), *b = node->in[1];
  if (node->kind != N_ADVANCE)
    return build(r->graph, node->kind, a, start_of(r, b));
  return b->kind == N_SCALE ? build_advance(r->graph, a, start_of(r, b->in[0]), b->in[1]->value)
                            : build_advance(r->graph, a, start_of(r, b), 1);
}

// The last block of an iteration that has something to do.
static Block *last_block(const Loop *loop) {
  Block *latch = loop->latch;
  bool is_edge = latch->nodes->len == 1 && latch->predecessors->len == 1 && latch != loop->header;
  return is_edge && latch->dominator->loop == loop ? latch->dominator : latch;
}

// Nodes that have just been built are not shared yet.
static bool are_alike(const Node *a, const Node *b) {
  return a == b || (a->kind == b->kind && is_pure(a) && a->count == 2 && a->mode == b->mode &&
                    are_alike(a->in[0], b->in[0]) && are_alike(a->in[1], b->in[1]));
}

static Node *index_of(const Node *address, int32_t *scale) {
  Node *distance = address->in[1];
  *scale = distance->kind == N_SCALE ? distance->in[1]->value : 1;
  return distance->kind == N_SCALE ? distance->in[0] : distance;
}

// A load that keeps a fixed distance from a stepping pointer can add that by itself.
static bool follow(const Reduction *r, Node *address, const Node *leader) {
  int32_t scale, other_scale;
  Node *index = index_of(address, &scale), *other = index_of(leader, &other_scale);
  if (address->in[0] != leader->in[0] || varies(r, address->in[0]) || scale != other_scale ||
      scale == 3 || scale > 4)
    return false;
  r->graph->at = r->loop->preheader;
  Node *step = step_of(r, index, 0), *other_step = step_of(r, other, 0);
  if (!step || !other_step || !are_alike(step, other_step))
    return false;
  Node *distance = build(r->graph, N_SUB, start_of(r, index), start_of(r, other));
  if (is_immediate(distance))
    return false;
  address->in[0] = leader->same;
  address->in[1] = build_scale(r->graph, distance, scale);
  return true;
}

static bool reduce(const Reduction *r, Node *address) {
  Graph *graph = r->graph;
  graph->origin = address->origin;
  graph->at = r->loop->preheader;
  Node *step = step_of(r, address, 0);
  if (!step || is_number(step, 0))
    return false;
  Node *start = start_of(r, address);
  graph->at = r->loop->header;
  Node *pointer = node_add(graph, N_PHI, 2, NULL);
  graph->at = last_block(r->loop);
  pointer->in[r->entry] = start;
  pointer->in[r->back] = node_add(graph, N_ADVANCE, 2, (Node *[]){pointer, step});
  address->same = pointer;
  return true;
}

// A load can add a counter to a fixed pointer by itself.
static bool is_free_address(const Reduction *r, const Node *access) {
  const Node *address = access->in[0], *index = address->in[1];
  if (index->kind == N_SCALE && (is_number(index->in[1], 2) || is_number(index->in[1], 4)))
    index = index->in[0];
  return access->kind == N_LOAD && address->uses == 1 && !varies(r, address->in[0]) &&
         index->kind == N_PHI;
}

// Only an address that every iteration uses is reduced: one that strayed far would stop being a
// pointer.
static void reduce_addresses(const Reduction *r) {
  g_autoptr(GPtrArray) addresses = g_ptr_array_new();
  g_autoptr(GHashTable) loaded =
      g_hash_table_new(NULL, NULL); // by one load, and not otherwise used
  EACH (Block, block, r->loop->blocks) {
    if (block->loop != r->loop || !dominates(block, r->loop->latch))
      continue;
    EACH (Node, access, block->nodes) {
      if (access->kind != N_LOAD && access->kind != N_STORE)
        continue;
      Node *address = access->in[0];
      if (address->kind == N_ADVANCE && is_immediate(address->in[1]) &&
          ABS((int64_t)address->in[1]->value) < NEAR)
        address = address->in[0];
      else if (address->kind == N_ADVANCE && is_free_address(r, access))
        continue;
      if (address->kind == N_ADVANCE && !is_immediate(address->in[1]) && varies(r, address))
        g_ptr_array_add(addresses, address);
      if (access->kind == N_LOAD && address == access->in[0] && address->uses == 1)
        g_hash_table_add(loaded, address);
    }
  }
  g_autoptr(GPtrArray) reduced = g_ptr_array_new();
  EACH (Node, address, addresses) {
    bool is_done = address->same || reduced->len == MOST_POINTERS;
    EACH (Node, leader, reduced)
      is_done = is_done || (g_hash_table_contains(loaded, address) && follow(r, address, leader));
    if (!is_done && reduce(r, address))
      g_ptr_array_add(reduced, address);
  }
}

static bool has_one_exit(const Loop *loop) {
  int exits = 0;
  EACH (Block, block, loop->blocks)
    EACH (Block, to, block->successors)
      exits += !loop_holds(loop, to);
  return exits == 1;
}

// A counter that only counts iterations gives way to another one.
static void replace_test(const Reduction *r) {
  Graph *graph = r->graph;
  Block *last = last_block(r->loop);
  Node *branch = terminator(last);
  if (branch->kind != N_BRANCH || branch->mode > WORD_NE || varies(r, branch->in[1]) ||
      loop_holds(r->loop, successor(last, branch->mode == WORD_NE)))
    return;
  Node *tested = branch->in[0], *counter = is_sum(tested) ? tested->in[0] : tested;
  Node *step = counter_step(r, counter);
  if (!step || !is_immediate(step) || !step->value || counter->in[r->back] != tested ||
      counter->uses != 1 || tested->uses != 2)
    return;
  EACH (Node, other, r->loop->header->phis) {
    Node *stride = other == counter ? NULL : counter_step(r, other);
    if (!stride || !is_immediate(stride) || (int64_t)stride->value % step->value)
      continue;
    // A pointer cannot wrap around while it is used, but the limit of a search might.
    int64_t ratio = (int64_t)stride->value / step->value;
    if (ABS(ratio) != 1 && (other->in[r->back]->kind != N_ADVANCE || !has_one_exit(r->loop)))
      continue;
    graph->at = r->loop->preheader;
    Node *span = build(graph, N_SUB, branch->in[1], counter->in[r->entry]);
    span = build_scale(graph, span, (int32_t)ABS(ratio));
    branch->in[0] = other->in[r->back];
    branch->in[1] = build(graph, ratio < 0 ? N_SUB : N_ADD, other->in[r->entry], span);
    return;
  }
}

// After its step, a counter's old value is worked out again, so that both can share a register.
static void shorten_counter(const Reduction *r, Node *counter) {
  Node *step = counter_step(r, counter), *next = counter->in[r->back];
  if (!step || !is_immediate(step) || ABS((int64_t)step->value) >= NEAR)
    return;
  EACH (Block, block, r->loop->blocks)
    EACH (Block, exit, block->successors) {
      if (loop_holds(r->loop, exit) || exit->predecessors->len > 1 ||
          !dominates(next->block, block))
        continue;
      r->graph->at = exit;
      Node *old = node_add(r->graph, next->kind, 2,
                           (Node *[]){next, node_constant_of(r->graph, -(uint32_t)step->value)});
      g_ptr_array_insert(exit->nodes, 0,
                         g_ptr_array_steal_index(exit->nodes, exit->nodes->len - 2));
      EACH (Node, user, (GPtrArray *)g_hash_table_lookup(r->users, counter))
        for (int i = 0; i < user->count; i++)
          if (user->in[i] == counter &&
              dominates(exit,
                        user->kind == N_PHI ? user->block->predecessors->pdata[i] : user->block))
            user->in[i] = old;
    }
}

static void shorten_counters(const Reduction *r) {
  EACH (Node, phi, r->loop->header->phis)
    shorten_counter(r, phi);
}

static void note_users(Graph *graph, GHashTable *users, const GPtrArray *nodes) {
  EACH (Node, user, nodes)
    for (int i = 0; i < user->count; i++) {
      Node *used = user->in[i];
      if (used->kind != N_PHI || !used->block->loop || used->block->loop->header != used->block)
        continue;
      GPtrArray *list = g_hash_table_lookup(users, used);
      if (!list)
        g_hash_table_insert(users, used, list = graph_list(graph));
      if (!list->len || list->pdata[list->len - 1] != user)
        g_ptr_array_add(list, user);
    }
}

static void in_each_loop(Graph *graph, void (*step)(const Reduction *), GHashTable *users) {
  EACH (Loop, loop, graph->loops)
    if (loop->preheader) {
      int entry = predecessor_index(loop->header, loop->preheader);
      step(&(Reduction){graph, loop, entry, !entry, users});
    }
  tidy(graph);
}

void reduce_inductions(Graph *graph) {
  if (!graph->loops->len)
    return;
  in_each_loop(graph, reduce_addresses, NULL);
  in_each_loop(graph, replace_test, NULL);
  g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL);
  EACH (Block, block, graph->blocks) {
    note_users(graph, users, block->phis);
    note_users(graph, users, block->nodes);
  }
  in_each_loop(graph, shorten_counters, users);
}
