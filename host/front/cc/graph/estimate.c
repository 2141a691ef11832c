#include "front/cc/graph/estimate.h"

#include "front/cc/graph/flow.h"
#include <math.h>

enum { FARTHEST_LOOK = 4 };

static const Block *next_of(const Block *block) {
  return terminator(block)->kind == N_JUMP ? successor(block, 0) : NULL;
}

static bool is_doomed(const Block *block) {
  for (int i = 0; i < FARTHEST_LOOK && next_of(block); i++)
    block = next_of(block);
  return terminator(block)->kind == N_NEVER;
}

static bool enters_loop(const Block *from, const Block *block) {
  for (int i = 0; i < FARTHEST_LOOK && block && dominates(from, block); i++) {
    if (block->loop && block->loop->header == block && block->loop != from->loop)
      return true;
    if (block->predecessors->len > 1)
      break;
    block = next_of(block);
  }
  return false;
}

// On average a function calls itself less than once, so such a loop is a short one.
static bool recurses(const Loop *loop) {
  EACH (Block, block, loop->blocks)
    if (block->recurses && (!loop->latch || dominates(block, loop->latch) || block->loop != loop))
      return true;
  return false;
}

// The odds of going to `to`, for what lies that way.
static double odds_of_way(const Block *from, const Block *to) {
  if (is_doomed(to))
    return 1e-4;
  double odds = enters_loop(from, to) ? 3 : 1;
  for (const Loop *loop = from->loop; loop && !loop_holds(loop, to); loop = loop->parent)
    odds *= recurses(loop) ? 2.5 : 0.1;
  return odds;
}

// Values are seldom equal, and seldom negative.
static double odds_of_test(const Node *branch) {
  const Node *b = branch->in[1];
  double odds = 1;
  if (branch->mode <= WORD_NE)
    odds = is_immediate(b) ? 0.5 : 0.25;
  else if (branch->mode <= WORD_GE && is_immediate(b) && b->value >= 0 && b->value <= 2)
    odds = 0.6;
  return branch->mode & 1 ? 1 / odds : odds;
}

static double guess(const Block *block) {
  double odds = odds_of_test(terminator(block)) * odds_of_way(block, successor(block, 0)) /
                odds_of_way(block, successor(block, 1));
  return odds / (odds + 1);
}

double edge_probability(const Block *from, int index) {
  if (terminator(from)->kind != N_BRANCH)
    return 1.0 / from->successors->len;
  return index ? 1 - from->taken : from->taken;
}

// Runs the first block once, and returns how often control comes back to it.
static double propagate(const GPtrArray *blocks) {
  Block *first = blocks->pdata[0];
  double returns = 0;
  EACH (Block, block, blocks)
    block->frequency = block == first;
  EACH (Block, block, blocks) {
    if (block != first && block->loop && block->loop->header == block)
      block->frequency /= 1 - block->loop->repeats;
    EACH (Block, to, block->successors) {
      double flow = block->frequency * edge_probability(block, (int)to_index);
      if (to == first)
        returns += flow;
      else if (to->order > block->order)
        to->frequency += flow;
    }
  }
  return returns;
}

void estimate_frequencies(Graph *graph) {
  EACH (Block, block, graph->blocks)
    if (terminator(block)->kind == N_BRANCH && block->taken == 0)
      block->taken = guess(block);
  EACH (Loop, loop, graph->loops) {
    double repeats = propagate(loop->blocks);
    loop->repeats = MIN(repeats, 0.9995);
  }
  propagate(graph->blocks);
  // Then each word counts alike, and how often it runs only breaks ties.
  EACH (Block, block, graph->blocks)
    if (graph->is_for_size)
      block->frequency = 1 + log1p(block->frequency) / 64;
}
