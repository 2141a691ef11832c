// Values that a move joins are coalesced where their live ranges do not overlap. Then, the busiest
// first, each live range takes the free register that costs least in saves across calls, or else
// the frame.
#include "front/cc/emit/allocate.h"

#include "front/cc/emit/live_ranges.h"
#include "front/cc/emit/timetable.h"
#include <math.h>

// A frequency in fixed point, so that differences of sums are exact.
typedef unsigned __int128 Tally;
#define TALLY_OF_ONE 0x1p48
#define MOST_TALLIED 0x1p56
#define DOUBT 2   // a call in a loop may be rarer than it looks
#define SLACK 0.1 // a value that is always in the frame can wait there for longer

typedef struct {
  Allocation *allocation;
  Timetable *timetable;
  Tally (*lost)[ALLOCATABLE]; // before each call: how often the calls so far change each register
  Registers changed;          // by the function or its callees, so far
} Allocator;

static Segment *segment_at(const LiveRange *range, guint index) {
  return &g_array_index(range->segments, Segment, index);
}

static bool overlap(const LiveRange *longer, const LiveRange *shorter) {
  for (guint i = 0; i < shorter->segments->len; i++)
    if (segments_overlap(longer->segments, *segment_at(shorter, i)))
      return true;
  return false;
}

static void merge(LiveRange *into, LiveRange *range) {
  for (guint i = 0; i < range->segments->len; i++)
    g_array_insert_vals(into->segments, segments_before(into->segments, segment_at(range, i)->from),
                        segment_at(range, i), 1);
  g_ptr_array_extend(into->affinities, range->affinities, NULL, NULL);
  into->reads += range->reads;
  into->calls += range->calls;
  into->writes += range->writes;
  into->recipe = NULL;
  for (int i = 0; i < REGISTER_ARGUMENTS; i++)
    into->hints[i] += range->hints[i];
  range->merged_into = into;
}

static void relate(Allocation *allocation, GPtrArray *affinities, Affinity affinity) {
  if (is_immediate(affinity.b))
    return;
  Affinity *kept = graph_allocate(allocation->graph, sizeof affinity);
  *kept = affinity;
  g_ptr_array_add(affinities, kept);
  g_ptr_array_add(range_of(allocation, affinity.a)->affinities, kept);
  g_ptr_array_add(range_of(allocation, affinity.b)->affinities, kept);
}

static void note_moves(Allocation *allocation, GPtrArray *affinities, Node *node) {
  double frequency = node->block->frequency;
  for (int i = 0; node->kind == N_PHI && i < node->count; i++) {
    const Block *from = node->block->predecessors->pdata[i];
    relate(allocation, affinities, (Affinity){node, node->in[i], 2 * from->frequency});
  }
  for (int i = 2; node->kind == N_SELECT && i < node->count; i++)
    relate(allocation, affinities, (Affinity){node, node->in[i], frequency / 2});
  if (node->kind == N_CALL && node->callee.label < 0 && !is_immediate(node->in[node->count - 1]))
    range_of(allocation, node->in[node->count - 1])->calls += frequency;
  if (node->kind == N_RETURN)
    allocation->results |= argument_registers(node->count);
  if (node->kind == N_PARAMETER || node->kind == N_RESULT)
    range_of(allocation, node)->hints[node->value] += (float)frequency;
  for (int i = 0; i < MIN(arguments_of(node), REGISTER_ARGUMENTS); i++)
    if (!is_immediate(node->in[i]))
      range_of(allocation, node->in[i])->hints[i] += (float)frequency;
}

static int by_weight(const void *a, const void *b) {
  double first = (*(Affinity *const *)a)->weight, second = (*(Affinity *const *)b)->weight;
  return (first < second) - (first > second);
}

static void coalesce(Allocation *allocation) {
  GPtrArray *affinities = graph_list(allocation->graph);
  EACH (Block, block, allocation->graph->blocks) {
    EACH (Node, phi, block->phis)
      note_moves(allocation, affinities, phi);
    EACH (Node, node, block->nodes)
      note_moves(allocation, affinities, node);
  }
  g_ptr_array_sort(affinities, by_weight);
  EACH (Affinity, affinity, affinities) {
    LiveRange *a = range_of(allocation, affinity->a), *b = range_of(allocation, affinity->b);
    LiveRange *longer = a->segments->len >= b->segments->len ? a : b,
              *shorter = longer == a ? b : a;
    // After longjmp, a slot must still hold the value that it had at setjmp.
    if (a != b && !a->crosses_setjmp && !b->crosses_setjmp && !overlap(longer, shorter))
      merge(longer, shorter);
  }
}

// A phi is written on its edges, and only on those that need a move.
static void count_edge_moves(const Allocation *allocation) {
  EACH (Block, block, allocation->graph->blocks)
    EACH (Node, phi, block->phis) {
      LiveRange *range = range_of(allocation, phi);
      range->writes -= block->frequency;
      range->is_variable = true;
      for (int i = 0; i < phi->count; i++) {
        double frequency = ((Block *)block->predecessors->pdata[i])->frequency;
        if (is_moved(allocation, phi, i))
          range->writes += frequency;
        else
          range->reads -= frequency;
      }
    }
}

static void tally_calls(Allocator *allocator) {
  const Allocation *allocation = allocator->allocation;
  allocator->lost =
      graph_allocate(allocation->graph, (allocation->calls->len + 1) * sizeof *allocator->lost);
  EACH (Node, call, allocation->calls) {
    Tally tally = (Tally)(MIN(call->block->frequency, MOST_TALLIED) * TALLY_OF_ONE);
    for (int reg = 0; reg < ALLOCATABLE; reg++)
      allocator->lost[call_index + 1][reg] =
          allocator->lost[call_index][reg] + (clobbers(call, reg) ? tally : 0);
  }
}

// How often the register would have to be loaded again.
static double reloads(const Allocator *allocator, const LiveRange *range, int reg) {
  Tally tally = 0;
  for (guint i = 0; i < range->segments->len; i++) {
    Segment calls = calls_during(allocator->allocation, *segment_at(range, i));
    tally += allocator->lost[calls.to][reg] - allocator->lost[calls.from][reg];
  }
  return tally ? (double)tally / TALLY_OF_ONE : 0;
}

static double cost_in(const Allocator *allocator, const LiveRange *range, int reg) {
  double losses = reloads(allocator, range, reg);
  double cost = MIN(losses, range->reads) + (range->recipe ? 0 : MIN(losses, range->writes));
  if (reg >= FIRST_ARGUMENT && reg < FIRST_ARGUMENT + REGISTER_ARGUMENTS)
    cost -= range->hints[reg - FIRST_ARGUMENT];
  cost += reg >= FIRST_ARGUMENT ? range->calls : 0;
  return cost + (allocator->changed >> reg & 1 ? 0 : 1e-6); // spare the callers' registers
}

static int cheapest(const Allocator *allocator, const LiveRange *range, Registers taken,
                    double *least) {
  double bonus[ALLOCATABLE] = {0};
  EACH (Affinity, affinity, range->affinities) {
    const LiveRange *a = range_of(allocator->allocation, affinity->a),
                    *b = range_of(allocator->allocation, affinity->b);
    int reg = a == range ? b->reg : a->reg;
    if (reg != NO_REGISTER)
      bonus[reg] += affinity->weight;
  }
  int best = NO_REGISTER;
  for (int reg = ALLOCATABLE - 1; reg >= allocator->allocation->graph->first_register; reg--) {
    double cost = taken >> reg & 1 ? INFINITY : cost_in(allocator, range, reg) - bonus[reg];
    if (cost < *least)
      *least = cost, best = reg;
  }
  return best;
}

// Returns whether any call changes the register meanwhile.
static bool occupy(Allocator *allocator, LiveRange *range) {
  const Allocation *allocation = allocator->allocation;
  bool is_saved = false;
  allocator->changed |= (Registers)1 << range->reg;
  for (guint i = 0; i < range->segments->len; i++) {
    timetable_book(allocator->timetable, *segment_at(range, i), range->reg);
    Segment calls = calls_during(allocation, *segment_at(range, i));
    for (int next = calls.from; next < calls.to; next++) {
      const Node *call = allocation->calls->pdata[next];
      if (clobbers(call, range->reg))
        g_ptr_array_add(allocation->saved[call->number], range);
      is_saved |= clobbers(call, range->reg);
    }
  }
  return is_saved;
}

static void place(Allocator *allocator, LiveRange *range, Registers taken) {
  Allocation *allocation = allocator->allocation;
  bool crosses_calls = false;
  for (guint i = 0; i < range->segments->len; i++) {
    taken |= timetable_busy(allocator->timetable, *segment_at(range, i));
    Segment calls = calls_during(allocation, *segment_at(range, i));
    crosses_calls |= calls.from < calls.to;
  }
  double in_frame =
      range->recipe ? range->reads - range->writes : 1.5 * range->reads + range->writes;
  double least = crosses_calls ? MAX(in_frame, 0) + 1e-5 : INFINITY;
  range->reg = cheapest(allocator, range, taken, &least);
  range->is_saved = range->reg != NO_REGISTER && occupy(allocator, range);
  double writes =
      range->writes * (range->is_variable && !allocation->graph->is_for_size ? DOUBT : 1);
  double losses = range->is_saved ? reloads(allocator, range, range->reg) : 0;
  range->is_saved_early = range->is_saved && writes <= losses + MIN(SLACK, losses / 2);
  if (!range->recipe && (range->is_saved || range->reg == NO_REGISTER))
    range->offset = -(allocation->frame_bytes += 4);
}

static double priority(const LiveRange *range) {
  int length = 0;
  for (guint i = 0; i < range->segments->len; i++)
    length += segment_at(range, i)->to - segment_at(range, i)->from;
  return (range->reads + (range->recipe ? 0 : range->writes)) / (length + 20);
}

static int by_priority(const void *a, const void *b) {
  double first = priority(*(LiveRange *const *)a), second = priority(*(LiveRange *const *)b);
  return (first < second) - (first > second);
}

// The return address keeps one register throughout, so that a backtrace can find it.
static void place_return_address(Allocator *allocator, Callee *self) {
  Allocation *allocation = allocator->allocation;
  LiveRange *return_address = &allocation->return_address;
  GArray *always = g_array_new(false, false, sizeof(Segment));
  *return_address =
      (LiveRange){.segments = g_array_append_vals(always, &(Segment){0, 2 * allocation->count}, 1),
                  .affinities = graph_list(allocation->graph),
                  .writes = 1,
                  .offset = -4};
  Registers reserved = (((Registers)1 << (REGISTER_ARGUMENTS + 2)) - 1) << SYSTEM_BYTES;
  if (self->return_register == NO_REGISTER)
    self->return_register = cheapest(allocator, return_address, reserved, &(double){INFINITY});
  return_address->reg = self->return_register;
  allocator->changed |= (Registers)1 << return_address->reg;
}

Allocation *allocate_registers(Graph *graph, Callee *self) {
  Allocation *allocation = g_new(Allocation, 1);
  *allocation = (Allocation){graph, .calls = graph_list(graph), .frame_bytes = graph->frame_bytes};
  find_live_ranges(allocation);
  coalesce(allocation);
  count_edge_moves(allocation);
  Allocator allocator = {allocation, timetable_new(graph, 2 * allocation->count),
                         .changed = allocation->results};
  tally_calls(&allocator);
  allocation->saved = graph_allocate(graph, allocation->count * sizeof *allocation->saved);
  EACH (Node, call, allocation->calls) {
    allocation->saved[call->number] = graph_list(graph);
    allocator.changed |= call->callee.clobbers;
  }
  place_return_address(&allocator, self);
  GPtrArray *waiting = graph_list(graph);
  for (LiveRange *range = allocation->ranges; range < allocation->ranges + allocation->count;
       range++)
    if (range->segments && !range->merged_into)
      g_ptr_array_add(waiting, range);
  g_ptr_array_sort(waiting, by_priority);
  EACH (LiveRange, range, waiting)
    place(&allocator, range, (Registers)1 << self->return_register);
  self->clobbers = allocator.changed;
  return allocation;
}

void allocation_free(Allocation *allocation) {
  for (int i = 0; i < allocation->count; i++) {
    g_clear_pointer(&allocation->ranges[i].segments, g_array_unref);
    g_clear_pointer(&allocation->ranges[i].own_segments, g_array_unref);
  }
  g_array_unref(allocation->return_address.segments);
  g_free(allocation);
}
