// Makes pure nodes, folding constants and simplifying on the way.
#pragma once

#include "back/native/machine.h"
#include "front/cc/graph/graph.h"

typedef struct {
  WordCondition condition;
  Node *a, *b;
} Test;

// A pointer survives only so far outside its object. So only offsets below NEAR change their order,
// and no pointer survives a step of OUT_OF_REACH.
enum { NEAR = 1024, OUT_OF_REACH = 2 * LARGEST_OBJECT + 2 * ADDRESS_SPACE };

// For N_ADD to N_MULH.
Node *build(Graph *graph, Kind kind, Node *a, Node *b);
Node *build_with(Graph *graph, Kind kind, Node *a, uint32_t b);

// pointer + index * scale. If the distance wraps, the result is no pointer.
Node *build_scale(Graph *graph, Node *index, int32_t scale);
Node *build_advance(Graph *graph, Node *pointer, Node *index, int32_t scale);
Node *build_offset(Graph *graph, Node *pointer, int32_t offset);
Node *build_address(Graph *graph, int label);

Node *build_set(Graph *graph, Test test);
Node *build_mask(Graph *graph, Test test);
Node *build_select(Graph *graph, Test test, Node *yes, Node *no);
bool select_takes_branch(const Node *yes, const Node *no);
Node *build_phi(Graph *graph, Node *first, Node *second);

// Whether bit 0 is set. The other bits may be anything.
Test test_of(Graph *graph, Node *truth);
Test test_negated(Graph *graph, Test test);

// The form that a branch or a selection does best.
Test test_for_branch(Graph *graph, Test test);

// Extends the low bits.
Node *build_extend(Graph *graph, Node *a, int bits, bool is_signed);

// Records that the node is the extension of its low bits.
Node *known_extended(Node *node, int bits, bool is_signed);
