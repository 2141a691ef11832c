#include "front/cc/emit/moves.h"

#include "back/native/field.h"
#include "front/cc/emit/listing.h"
#include "front/cc/emit/live_ranges.h"
#include <string.h>

enum { SHORT = 1 << (FIELD_BITS(OSE_IMM) - 1) };

static bool is_same(Location a, Location b) {
  if (a.recipe && b.recipe)
    return a.recipe->kind == b.recipe->kind && a.recipe->value == b.recipe->value;
  return a.reg == b.reg && a.offset == b.offset && a.recipe == b.recipe;
}

int copy_of(const Emitter *e, Location location) {
  for (int reg = 0; reg < (int)G_N_ELEMENTS(e->copies); reg++)
    if (is_same(e->copies[reg], location))
      return reg;
  return NO_REGISTER;
}

void forget_copies(Emitter *e, Registers changed) {
  for (int reg = 0; reg < (int)G_N_ELEMENTS(e->copies); reg++)
    if (changed >> reg & 1)
      e->copies[reg] = (Location){0};
}

// A test may show that a register is 0.
void inherit_copies(Emitter *e, const Block *block, const Body *above) {
  const Instruction *test = &above->branch;
  memcpy(e->copies, above->copies, sizeof e->copies);
  if (block->predecessors->len > 1)
    forget_copies(e, ~(Registers)0);
  else if (test->op == OP_WBRANCHI && test->mode <= WORD_NE && !test->constant &&
           block == successor(block->dominator, test->mode == WORD_NE))
    e->copies[test->a] =
        (Location){NO_REGISTER, .recipe = node_constant_of(e->allocation->graph, 0)};
}

void emit_line(Emitter *e, Instruction instruction) {
  if (instruction.op == OP_WGET || instruction.op == OP_WPUT) {
    e->uses_frame = true;
    instruction.constant += e->lowered;
  }
  forget_copies(e, instruction.op == OP_LB ? ~(Registers)0 : (Registers)1 << instruction.dest);
  Line *line = lines_add(e->body->lines, instruction, e->origin);
  line->bindings = e->bindings;
  line->lowered = e->lowered;
  if (instruction.op != OP_WPUT && instruction.op != OP_WFRAME &&
      (instruction.op != OP_WGET || instruction.dest < SCRATCH))
    e->bindings.before = e->bindings.during;
}

static Location saved_copy(const LiveRange *range) {
  return (Location){NO_REGISTER, range->offset, range->recipe};
}

Location home_of(const Emitter *e, const Node *node) {
  const LiveRange *range = range_of(e->allocation, node);
  return range->reg == NO_REGISTER ? saved_copy(range) : in_register(range->reg);
}

Location location_of(const Emitter *e, const Node *node) {
  if (is_immediate(node))
    return (Location){NO_REGISTER, .recipe = node};
  const LiveRange *range = range_of(e->allocation, node);
  return range->reg != NO_REGISTER && e->stale >> range->reg & 1 ? saved_copy(range)
                                                                 : home_of(e, node);
}

void emit_reloads(Emitter *e, Registers wanted) {
  LineBindings bindings = e->bindings;
  for (int reg = 0; reg < ALLOCATABLE; reg++)
    if ((e->stale & wanted) >> reg & 1 && e->holders[reg]) {
      e->bindings = bindings;
      emit_move(e, in_register(reg), saved_copy(e->holders[reg]));
    }
  e->bindings = bindings;
  e->stale &= ~wanted;
}

// Such a constant takes one word, as a move does.
static bool is_short(Location location) {
  return location.recipe && location.recipe->kind == N_CONSTANT &&
         location.recipe->value >= -SHORT && location.recipe->value < SHORT;
}

static void emit_save(Emitter *e, Location slot, Location from) {
  int reg = from.reg == NO_REGISTER ? copy_of(e, from) : from.reg;
  if (reg == NO_REGISTER)
    emit_move(e, in_register(reg = SCRATCH + 1), from);
  if (is_same(e->copies[reg], slot))
    return;
  emit_line(e, (Instruction){OP_WPUT, .b = reg, .type = TYPE_SINT32, .constant = slot.offset});
  for (int old; (old = copy_of(e, slot)) != NO_REGISTER;)
    e->copies[old] = (Location){0};
  if (!e->copies[reg].recipe)
    e->copies[reg] = slot;
}

static bool has_just_moved(const Emitter *e, int to, int from) {
  const GArray *lines = e->body->lines;
  const Instruction *last =
      lines->len ? &g_array_index(lines, Line, lines->len - 1).instruction : NULL;
  return last && last->op == OP_WMOV && last->dest == to && last->a == from;
}

void emit_move(Emitter *e, Location to, Location from) {
  if (is_same(to, from) ||
      (to.reg != NO_REGISTER && from.reg == NO_REGISTER && is_same(e->copies[to.reg], from)))
    return;
  if (to.reg == NO_REGISTER) {
    emit_save(e, to, from);
    return;
  }
  int reg = from.reg == NO_REGISTER && !is_short(from) ? copy_of(e, from) : from.reg;
  if (reg != NO_REGISTER) {
    if (!has_just_moved(e, reg, to.reg))
      emit_line(e, (Instruction){OP_WMOV, .dest = to.reg, .a = reg});
  } else if (!from.recipe) {
    emit_line(e,
              (Instruction){OP_WGET, .dest = to.reg, .type = TYPE_SINT32, .constant = from.offset});
  } else if (from.recipe->kind == N_ADDRESS) {
    emit_line(e, (Instruction){OP_WADDR, .dest = to.reg, .label = from.recipe->value});
  } else {
    emit_line(e, (Instruction){OP_LIMM, .dest = to.reg, .bit = 32, .value = from.recipe->value});
  }
  e->copies[to.reg] = from.reg == NO_REGISTER ? from : e->copies[from.reg];
}

static bool is_awaited(const Move *moves, int count, int index) {
  for (int i = 0; i < count; i++)
    if (i != index && is_same(moves[i].from, moves[index].to))
      return true;
  return false;
}

void emit_moves(Emitter *e, Move *moves, int count) {
  while (count) {
    int ready = 0;
    while (ready < count && !is_same(moves[ready].to, moves[ready].from) &&
           is_awaited(moves, count, ready))
      ready++;
    if (ready < count) {
      emit_move(e, moves[ready].to, moves[ready].from);
      moves[ready] = moves[--count];
      continue;
    }
    Location blocked = moves[0].to; // only cycles are left
    emit_move(e, in_register(SCRATCH), blocked);
    for (int i = 0; i < count; i++)
      if (is_same(moves[i].from, blocked))
        moves[i].from = in_register(SCRATCH);
  }
}
