#include "front/cc/graph/schedule.h"

#include "back/native/machine.h"
#include "front/cc/graph/accesses.h"
#include <string.h>

// Looking only so far ahead keeps the need for registers down.
enum { WIDEST_WINDOW = 32, NARROWEST_WINDOW = 8 };

typedef unsigned __int128 Set;

typedef struct {
  Node **nodes;
  int count;
  const Node *follower;
  int window;
  Set after[LONGEST_RUN]; // all that a node must follow
  int height[LONGEST_RUN];
  int upper_half[LONGEST_RUN]; // of a product: the node that reads it, or 0
} Run;

static Set only(int index) {
  return (Set)1 << (unsigned)index % LONGEST_RUN;
}

static bool takes_index(const Node *node) {
  return (node->kind == N_LOAD && node->count == 2) || (node->kind == N_ADVANCE && node->mode);
}

// NOLINTBEGIN(bugprone-branch-clone): latencies that are equal need not stay so
static int bubbles_after(const Node *node) {
  switch (node->kind) {
  case N_MUL: return OSE_LATENCY_MULTIPLY;
  case N_MULH:
  case N_DIV:
  case N_REM: return OSE_LATENCY_READ;
  case N_MASK: return OSE_LATENCY_MASK;
  case N_SET: return OSE_LATENCY_SET;
  case N_SHL ... N_ROR:
  case N_FIELD:
  case N_SIGN: return OSE_LATENCY_SHIFT;
  case N_ADDRESS: return OSE_LATENCY_LOAD;
  case N_LOAD:
  case N_GET:
    return node->type == TYPE_SINT8 || node->type == TYPE_SINT16 ? OSE_LATENCY_SIGNED_LOAD
                                                                 : OSE_LATENCY_LOAD;
  default: return takes_index(node) ? OSE_LATENCY_INDEX : OSE_LATENCY_ADD;
  }
}
// NOLINTEND(bugprone-branch-clone)

// The cycles from one node's start until the other may start; 0 if it does not use the result.
static int latency(const Node *from, const Node *to) {
  if (takes_index(to) && to->in[1] == from)
    return 1 + LATENCY_AS_INDEX(bubbles_after(from));
  for (int i = 0; i < to->count; i++)
    if (to->in[i] == from)
      return 1 + bubbles_after(from);
  return 0;
}

static bool loads(const Node *node) {
  return node->kind == N_LOAD || node->kind == N_GET || node->kind == N_ADDRESS;
}

// Stores and checks keep their order, since the first to fault is the one to report.
static bool conflict(const Node *a, const Node *b) {
  return ((a->kind == N_STORE || a->kind == N_CHECK) &&
          (b->kind == N_STORE || b->kind == N_CHECK)) ||
         (a->is_volatile && b->is_volatile) || ((stores(a) || stores(b)) && may_overlap(a, b));
}

static void order(Run *run, int first, int second) {
  Set earlier = run->after[first] | only(first);
  if (earlier & only(second))
    return;
  for (int i = 0; i < run->count; i++)
    if (i == second || run->after[i] & only(second))
      run->after[i] |= earlier;
}

// A phi's next value comes after the uses of its old one, so that they can share a register.
static void order_updates(Run *run, const Loop *loop) {
  EACH (Node, phi, loop->header->phis)
    for (int next = 0; next < run->count; next++)
      if (latency(run->nodes[next], phi))
        for (int user = 0; user < run->count; user++)
          if (latency(phi, run->nodes[user]))
            order(run, user, next);
}

static int height_of(Run *run, int index) {
  if (!run->height[index]) {
    int height =
        MAX(latency(run->nodes[index], run->follower), MAX(bubbles_after(run->nodes[index]), 1));
    for (int i = 0; i < run->count; i++)
      if (run->after[i] & only(index)) {
        int through = height_of(run, i) + MAX(latency(run->nodes[index], run->nodes[i]), 1);
        height = MAX(height, through);
      }
    run->height[index] = height;
  }
  return run->height[index];
}

static bool are_halves(const Node *low, const Node *high) {
  return low->kind == N_MUL && high->kind == N_MULH && low->in[0] == high->in[0] &&
         low->in[1] == high->in[1];
}

static bool multiplies(const Node *node) {
  return node->kind == N_MUL || node->kind == N_MULH;
}

static void find_order(Run *run) {
  for (int i = 0; i < run->count; i++)
    for (int j = 0; j < i; j++) {
      bool is_pair = are_halves(run->nodes[j], run->nodes[i]);
      run->upper_half[j] = is_pair ? i : run->upper_half[j];
      if (is_pair || latency(run->nodes[j], run->nodes[i]) ||
          conflict(run->nodes[j], run->nodes[i]))
        run->after[i] |= run->after[j] | only(j);
    }
  if (run->follower->block->loop)
    order_updates(run, run->follower->block->loop);
}

static void schedule_run(Run *run) {
  find_order(run);
  Node *chosen[LONGEST_RUN];
  int ready_at[LONGEST_RUN] = {0}, now = 0;
  int awaited = 0; // the upper half of the last product, which another would overwrite
  Set done = 0;
  for (int n = 0; n < run->count; n++) {
    int best = -1, best_start = 0;
    for (int i = 0, seen = 0; i < run->count && (seen < run->window || best < 0); i++) {
      if (done & only(i) || (seen++, run->after[i] & ~done))
        continue;
      int start = MAX(ready_at[i], now + (n && stores(chosen[n - 1]) && loads(run->nodes[i])));
      start += awaited && i != awaited && multiplies(run->nodes[i]) ? LONGEST_RUN : 0;
      if (best < 0 || start < best_start ||
          (start == best_start && height_of(run, i) > height_of(run, best)))
        best = i, best_start = start;
    }
    done |= only(best);
    chosen[n] = run->nodes[best];
    bool is_long = chosen[n]->kind == N_SELECT || (chosen[n]->kind == N_MULH && best != awaited);
    now = best_start + (is_long ? 3 : 1);
    if (multiplies(chosen[n]) && (awaited = run->upper_half[best]))
      ready_at[awaited] = now + 1;
    for (int i = 0; i < run->count; i++)
      ready_at[i] = MAX(ready_at[i], now - 1 + latency(chosen[n], run->nodes[i]));
  }
  memcpy(run->nodes, chosen, run->count * sizeof *chosen);
}

// The most values that the block has live at once, of those that it makes or uses.
static int pressure_in(const Block *block) {
  g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
  guint most = 0;
  for (guint i = block->nodes->len; i--;) {
    const Node *node = block->nodes->pdata[i];
    g_hash_table_remove(live, node);
    for (int j = 0; j < node->count; j++)
      if (!is_immediate(node->in[j]))
        g_hash_table_add(live, node->in[j]);
    most = MAX(most, g_hash_table_size(live));
  }
  return (int)most;
}

void schedule(Graph *graph) {
  EACH (Block, block, graph->blocks) {
    int spare = ALLOCATABLE - graph->first_register - pressure_in(block);
    int start = 0, window = CLAMP(spare, NARROWEST_WINDOW, WIDEST_WINDOW);
    EACH (Node, node, block->nodes) {
      int count = (int)node_index - start;
      if (node->kind < N_CALL && node->kind != N_PARAMETER && node->kind != N_RESULT &&
          count < LONGEST_RUN)
        continue;
      if (count > 1)
        schedule_run(&(Run){(Node **)block->nodes->pdata + start, count, node, .window = window});
      start = (int)node_index + 1;
    }
  }
}
