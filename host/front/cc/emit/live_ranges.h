// When each value is live, and where the register allocator has put it.
#pragma once

#include "front/cc/graph/graph.h"

typedef struct {
  int from, to; // `to` is not included
} Segment;

// Both take segments that are in order and apart. How many have ended by that time.
guint segments_before(const GArray *segments, int time);
bool segments_overlap(const GArray *segments, Segment other);

// Values that are coalesced, and so share a location. Node n of the function reads at time 2n and
// writes at 2n + 1.
typedef struct LiveRange LiveRange;
struct LiveRange {
  LiveRange *merged_into;
  const Node *node;     // the value that it began with,
  GArray *own_segments; // and the segments of that alone
  GArray *segments;     // Segment, in order
  bool crosses_setjmp;
  bool is_variable;   // it has a phi
  const Node *recipe; // a constant or address, which can be made again instead of saved
  double reads, writes;
  double calls;                    // through it
  float hints[REGISTER_ARGUMENTS]; // what each argument register would save
  GPtrArray *affinities;           // Affinity
  int reg;
  int offset;          // in the frame, or 0
  bool is_saved;       // it has a register, which some call changes
  bool is_saved_early; // when it is written, not at each call
};

typedef struct {
  Node *a, *b;
  double weight;
} Affinity;

typedef struct {
  Graph *graph;
  LiveRange *ranges; // by a node's number
  int count;         // of numbers
  GPtrArray **saved; // by a call's number: the LiveRanges that live through it
  GPtrArray *calls;
  int *calls_before; // each number
  LiveRange return_address;
  Registers results;
  int frame_bytes;
} Allocation;

// Numbers the nodes, and finds when each value is live.
void find_live_ranges(Allocation *allocation);

// The indices of the calls that a value lives through, if it is live for that time.
Segment calls_during(const Allocation *allocation, Segment time);

static inline LiveRange *range_of(const Allocation *allocation, const Node *node) {
  LiveRange *range = &allocation->ranges[node->number];
  while (range->merged_into)
    range = range->merged_into;
  return range;
}

// Whether that input of a phi has a location of its own.
static inline bool is_moved(const Allocation *allocation, const Node *phi, int index) {
  return is_immediate(phi->in[index]) ||
         range_of(allocation, phi->in[index]) != range_of(allocation, phi);
}

static inline bool clobbers(const Node *call, int reg) {
  return call->callee.clobbers >> reg & 1;
}

// How many of a node's inputs go to the argument registers.
static inline int arguments_of(const Node *node) {
  if (is_call(node))
    return node->count - (node->kind == N_CALL && node->callee.label < 0);
  return node->kind == N_RETURN || node->kind == N_LEAP ? node->count : 0;
}
