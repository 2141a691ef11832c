#include "front/cc/emit/variables.h"

#include "front/cc/emit/live_ranges.h"
#include "front/cc/emit/moves.h"
#include "front/cc/graph/flow.h"
#include "front/cc/graph/schedule.h"

static bool is_live(const Allocation *allocation, const Node *node, int time) {
  return segments_overlap(allocation->ranges[node->number].own_segments, (Segment){time, time + 1});
}

static bool has_range(const Allocation *allocation, const Node *node) {
  return node->number < allocation->count && allocation->ranges[node->number].node == node;
}

// `user` is about to run or, if `is_under_way`, has taken its inputs.
static bool locate(const Emitter *e, const Node *user, bool is_under_way, Binding *binding) {
  const Node *node = binding->node;
  CPlace *place = &binding->place;
  for (; node->same || (!has_range(e->allocation, node) && node->kind == N_ADVANCE && !node->mode &&
                        is_immediate(node->in[1]));
       node = node->same ? node->same : node->in[0])
    place->addend += node->same ? 0 : node->in[1]->value;
  if (node->kind <= N_ADDRESS) {
    place->kind = node->kind == N_ADDRESS ? PLACE_OBJECT : PLACE_CONSTANT;
    place->where = node->value;
    return true;
  }
  int time = 2 * user->number;
  if (!has_range(e->allocation, node) || !is_live(e->allocation, node, time) ||
      (is_under_way && (user->kind >= N_JUMP || !is_live(e->allocation, node, time + 1))))
    return false;
  const LiveRange *range = range_of(e->allocation, node);
  Location location = location_of(e, node);
  if (is_under_way && is_call(user) &&
      g_ptr_array_find(e->allocation->saved[user->number], range, NULL))
    location = in_frame(range->offset);
  place->kind = location.reg == NO_REGISTER ? PLACE_FRAME : PLACE_REGISTER;
  place->where = location.reg == NO_REGISTER ? location.offset : location.reg;
  return true;
}

// Whether the schedule has moved a store across the node.
static bool is_amid_stores(const Node *node) {
  Node **nodes = (Node **)node->block->nodes->pdata;
  int index = node->number - nodes[0]->number, point = node->origin.point->number;
  for (int step = -1; step <= 1; step += 2)
    for (int i = index + step; i >= 0 && i < (int)node->block->nodes->len && !is_call(nodes[i]) &&
                               ABS(i - index) <= LONGEST_RUN;
         i += step)
      if (stores(nodes[i]) && nodes[i]->origin.point &&
          (nodes[i]->origin.point->number - point) * step < 0)
        return true;
  return false;
}

const GArray *bindings_at(const Emitter *e, const Node *node, bool is_under_way) {
  const ProgramPoint *point = node->origin.point;
  if (!point)
    return NULL;
  GArray *bindings = g_array_new(false, false, sizeof(Binding));
  g_ptr_array_add(e->listing->bindings, bindings);
  bool has_moved = is_pure(node) && (point->block->loop != node->block->loop ||
                                     !dominates(point->block, node->block));
  if (has_moved || node->misses_store || is_amid_stores(node))
    g_array_append_vals(bindings, &(Binding){ALL_MEMORY, .place = {.kind = PLACE_STALE}}, 1);
  for (int i = 0; i < point->count && !has_moved; i++) {
    Binding binding = point->bindings[i];
    if (!binding.node || locate(e, node, is_under_way, &binding))
      g_array_append_val(bindings, binding);
  }
  return bindings;
}
