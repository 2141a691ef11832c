#include "front/cc/emit/emit.h"

#include "front/cc/emit/allocate.h"
#include "front/cc/emit/emitter.h"
#include "front/cc/emit/frames.h"
#include "front/cc/emit/layout.h"
#include "front/cc/emit/listing.h"
#include "front/cc/emit/live_ranges.h"
#include "front/cc/emit/moves.h"
#include "front/cc/emit/tails.h"
#include "front/cc/emit/variables.h"
#include <string.h>

// Its user would wait for it, unless it changes places with the calculation before.
static void hoist_last_load(const Emitter *e) {
  GArray *lines = e->body->lines;
  Line *last = lines->len > 1 ? &g_array_index(lines, Line, lines->len - 1) : NULL;
  if (!last || last->instruction.op != OP_WGET)
    return;
  Instruction load = last->instruction, before = last[-1].instruction;
  if (before.op < OP_WMOV || before.op > OP_WSIGN16 || before.op == OP_WMULH ||
      before.dest == load.dest || before.a == load.dest || before.b == load.dest)
    return;
  *last = last[-1];
  last[-1].instruction = load;
  last[-1].instruction.file = before.file;
  last[-1].instruction.line = before.line;
}

// The register that holds an input; a scratch one if it has none.
static int source(Emitter *e, const Node *node, int index) {
  Location location = location_of(e, node->in[index]);
  int reg = location.reg == NO_REGISTER ? copy_of(e, location) : location.reg;
  if (reg != NO_REGISTER && reg <= SCRATCH + index && !(e->stale >> reg & 1))
    return reg;
  reg = is_immediate(node->in[index]) ? NO_REGISTER : home_of(e, node->in[index]).reg;
  if (reg == NO_REGISTER)
    emit_move(e, in_register(reg = SCRATCH + index), location);
  else
    emit_reloads(e, (Registers)1 << reg);
  hoist_last_load(e);
  return reg;
}

static void note_written(Emitter *e, const Node *node) {
  const LiveRange *range = range_of(e->allocation, node);
  if (range->reg != NO_REGISTER)
    e->stale &= ~((Registers)1 << range->reg);
}

static void note_stale(Emitter *e, const LiveRange *range) {
  e->stale |= (Registers)1 << range->reg;
  e->holders[range->reg] = range;
}

static void save_if_early(Emitter *e, const Node *node) {
  const LiveRange *range = range_of(e->allocation, node);
  note_written(e, node);
  if (range->is_saved_early && !range->recipe)
    emit_move(e, in_frame(range->offset), in_register(range->reg));
}

static Instruction test_in(Emitter *e, const Node *node) {
  Instruction branch = {OP_WBRANCH, .a = source(e, node, 0), .mode = node->mode};
  if (is_immediate(node->in[1]))
    branch.op = OP_WBRANCHI, branch.constant = node->in[1]->value;
  else
    branch.b = source(e, node, 1);
  return branch;
}

// There is no conditional move, so one of the moves is jumped over.
static void emit_select(Emitter *e, const Node *node, int dest) {
  Instruction branch = test_in(e, node);
  Location yes = location_of(e, node->in[2]), no = location_of(e, node->in[3]);
  branch.label = listing_label(e->listing, NULL);
  branch.opt = node->mode == WORD_NE || (node->mode != WORD_EQ && yes.reg == dest);
  bool is_tested = dest == branch.a || (branch.op == OP_WBRANCH && dest == branch.b);
  e->body->has_labels = true;
  if (is_tested && yes.reg != dest && no.reg != dest) {
    int end = listing_label(e->listing, NULL);
    emit_line(e, branch);
    emit_move(e, in_register(dest), no);
    emit_line(e, (Instruction){OP_PLIMM, .dest = P3F, .label = end});
    emit_line(e, (Instruction){OP_LB, .label = branch.label});
    emit_move(e, in_register(dest), yes);
    emit_line(e, (Instruction){OP_LB, .label = end});
    return;
  }
  bool negates = no.reg == dest;
  if (negates) {
    branch_negate(&branch);
    branch.opt = node->mode != WORD_NE;
  }
  emit_move(e, in_register(dest), negates ? no : yes);
  emit_line(e, branch);
  emit_move(e, in_register(dest), negates ? yes : no);
  emit_line(e, (Instruction){OP_LB, .label = branch.label});
}

static void emit_nonzero(Emitter *e, const Node *node) {
  int value = source(e, node, 0), end = listing_label(e->listing, NULL);
  e->body->has_labels = true;
  emit_line(e, (Instruction){OP_WBRANCHI, .a = value, .mode = WORD_NE, .label = end, .opt = 1});
  emit_line(e, (Instruction){OP_WDIV, .dest = SCRATCH, .a = value, .b = value});
  emit_line(e, (Instruction){OP_LB, .label = end});
}

static void emit_check(Emitter *e, const Node *node) {
  Instruction branch = test_in(e, node);
  branch.label = listing_label(e->listing, NULL);
  branch.opt = 1;
  e->body->has_labels = true;
  emit_line(e, branch);
  emit_line(e, (Instruction){OP_WRUNTIME, .mode = SERVICE_OVERRUN});
  emit_line(e, (Instruction){OP_LB, .label = branch.label});
}

static Instruction calculation(Emitter *e, const Node *node) {
  static const Opcode opcodes[] = {
      [N_ADD] = OP_WADD,     [N_SUB] = OP_WSUB,     [N_MUL] = OP_WMUL,     [N_AND] = OP_WAND,
      [N_OR] = OP_WOR,       [N_XOR] = OP_WXOR,     [N_SHL] = OP_WSHL,     [N_SHR] = OP_WSHR,
      [N_SAR] = OP_WSAR,     [N_MULH] = OP_WMULH,   [N_SET] = OP_WSET,     [N_MASK] = OP_WMASK,
      [N_DIV] = OP_WDIV,     [N_REM] = OP_WREM,     [N_GET] = OP_WGET,     [N_LOAD] = OP_WLOAD,
      [N_STORE] = OP_WSTORE, [N_ADVANCE] = OP_WADD, [N_APART] = OP_WAPART, [N_ROL] = OP_WROL,
      [N_ROR] = OP_WROR,     [N_FIELD] = OP_WFIELD};
  Instruction in = {opcodes[node->kind], .type = node->type, .mode = node->mode,
                    .constant = node->value};
  if (node->count)
    in.a = source(e, node, 0);
  if (node->count == 2 && is_immediate(node->in[1]))
    in.op += WORD_CONSTANT_FORM, in.constant = node->in[1]->value;
  else if (node->count == 2)
    in.b = source(e, node, 1);
  if (node->kind == N_SIGN)
    in.op = node->mode ? OP_WSIGN16 : OP_WSIGN8, in.mode = 0;
  if (node->kind == N_LOAD && node->count == 2)
    in.op = OP_WLOADX;
  if (node->kind == N_ADVANCE && node->mode)
    in.op = OP_WINDEX;
  if (node->kind == N_ADVANCE && node->value)
    in.op = OP_WPROBE;
  return in;
}

static void emit_value(Emitter *e, const Node *node) {
  Location location = home_of(e, node);
  if (location.recipe)
    return;
  int dest = location.reg == NO_REGISTER ? SCRATCH : location.reg;
  if (node->kind <= N_ADDRESS) {
    emit_move(e, in_register(dest), (Location){NO_REGISTER, .recipe = node});
  } else if (node->kind == N_SELECT) {
    emit_select(e, node, dest);
  } else {
    Instruction in = calculation(e, node);
    in.dest = dest;
    emit_line(e, in);
  }
  emit_move(e, location, in_register(dest));
  save_if_early(e, node);
}

// Takes the parameters or results at the start of `nodes` from the argument registers. One that is
// not needed before it would be lost goes only to the frame.
static void receive(Emitter *e, Node *const *nodes, Kind kind) {
  Move moves[2 * REGISTER_ARGUMENTS];
  int count = 0, total = 0;
  while (nodes[total]->kind == kind)
    total++;
  Registers needed = total ? registers_needed(e->allocation, e->arrivals, nodes + total) : 0;
  for (int i = 0; i < total; i++) {
    const LiveRange *range = range_of(e->allocation, nodes[i]);
    Location from = in_register(FIRST_ARGUMENT + nodes[i]->value);
    note_written(e, nodes[i]);
    if (range->is_saved_early)
      moves[count++] = (Move){in_frame(range->offset), from};
    if (range->is_saved_early && range->reg != from.reg && !(needed >> range->reg & 1))
      note_stale(e, range);
    else
      moves[count++] = (Move){home_of(e, nodes[i]), from};
  }
  emit_moves(e, moves, count);
}

static void lower_base(Emitter *e) {
  const LiveRange *return_address = &e->allocation->return_address;
  if (e->lowered)
    return;
  emit_move(e, in_frame(return_address->offset), in_register(return_address->reg));
  emit_line(e, (Instruction){OP_WFRAME, .constant = e->allocation->frame_bytes});
  e->lowered = e->allocation->frame_bytes;
}

static void raise_base(Emitter *e) {
  const LiveRange *return_address = &e->allocation->return_address;
  if (!e->lowered)
    return;
  if (e->loses_return_address)
    emit_move(e, in_register(return_address->reg), in_frame(return_address->offset));
  emit_line(e, (Instruction){OP_WFRAME, .constant = -e->lowered});
  e->lowered = 0;
  forget_copies(e, ALL_REGISTERS); // the next callee may use those slots
}

// The address for an indirect call stays in its register, unless the call needs that.
static int target_of(const Emitter *e, const Node *call) {
  int reg = location_of(e, call->in[call->count - 1]).reg;
  return reg != NO_REGISTER && reg < FIRST_ARGUMENT ? reg : INDIRECT_TARGET;
}

static void pass(Emitter *e, const Node *node) {
  int frame = e->lowered + stacked_bytes(node);
  g_autofree Move *moves = g_new(Move, node->count + 1);
  for (int i = 0; i < node->count; i++) {
    int extra = i - REGISTER_ARGUMENTS;
    moves[i].from = location_of(e, node->in[i]);
    moves[i].to = i >= arguments_of(node)   ? in_register(target_of(e, node))
                  : extra < 0               ? in_register(FIRST_ARGUMENT + i)
                  : node->kind == N_SERVICE ? in_register(SYSTEM_BYTES + extra)
                                            : in_frame(4 * extra - frame);
  }
  emit_moves(e, moves, node->count);
}

static bool needs_frame_later(const Emitter *e, Node *const *nodes) {
  for (; (*nodes)->kind < N_JUMP; nodes++)
    if (needs_frame(e->allocation, *nodes))
      return true;
  return e->is_framed[(*nodes)->block->order] || (*nodes)->kind == N_NEVER;
}

static void reload_needed(Emitter *e, Node *const *nodes) {
  if (e->stale)
    emit_reloads(e, registers_needed(e->allocation, e->arrivals, nodes));
}

static void emit_call(Emitter *e, Node *const *nodes) {
  const Node *call = nodes[0];
  const GPtrArray *saved = e->allocation->saved[call->number];
  int frame = stacked_bytes(call);
  if (needs_frame(e->allocation, call))
    lower_base(e);
  EACH (LiveRange, range, saved)
    if (!range->recipe && !range->is_saved_early && !(e->stale >> range->reg & 1))
      emit_move(e, in_frame(range->offset), in_register(range->reg));
  pass(e, call);
  if (call->kind == N_SERVICE)
    emit_line(e, (Instruction){OP_WRUNTIME, .mode = call->mode});
  else if (call->callee.is_invoked)
    emit_line(e, (Instruction){OP_WINVOKE, .a = target_of(e, call), .constant = frame,
                               .mode = arguments_of(call)});
  else if (call->callee.label < 0)
    emit_line(e, (Instruction){OP_WCALLR, .dest = call->callee.return_register,
                               .a = target_of(e, call), .constant = frame});
  else
    emit_line(e, (Instruction){OP_WCALL, .dest = call->callee.return_register,
                               .label = call->callee.label, .constant = frame});
  e->uses_frame |= call->callee.uses_frame;
  e->stale &= ~call->callee.clobbers;
  forget_copies(e, (frame ? ALL_REGISTERS : call->callee.clobbers) | ~ALL_REGISTERS);
  EACH (LiveRange, range, saved)
    note_stale(e, range);
  receive(e, nodes + 1, N_RESULT);
  reload_needed(e, nodes + 1);
  if (needs_frame(e->allocation, call) && !needs_frame_later(e, nodes + 1))
    raise_base(e);
}

// Where control joins, all ways must agree on which registers are stale.
static void settle(Emitter *e, const Block *from) {
  EACH (Block, to, from->successors) {
    const Arrival *arrival = &e->arrivals[to->order];
    Registers wanted = 0;
    for (int reg = 0; reg < ALLOCATABLE && e->stale && to->predecessors->len > 1; reg++)
      wanted |= (Registers)(arrival->holders[reg] != NULL) << reg;
    emit_reloads(e, wanted & ~arrival->stale);
  }
}

// A phi that is stale on arrival needs only its copy in the frame.
static void emit_edge(Emitter *e, const Block *from) {
  const Block *to = successor(from, 0);
  Registers stale = e->arrivals[to->order].stale;
  g_autofree Move *moves = g_new(Move, to->phis->len + 1);
  int index = predecessor_index(to, from), count = 0;
  EACH (Node, phi, to->phis) {
    Location home = home_of(e, phi);
    if (home.reg != NO_REGISTER && stale >> home.reg & 1)
      home = in_frame(range_of(e->allocation, phi)->offset);
    if (is_moved(e->allocation, phi, index))
      moves[count++] = (Move){home, location_of(e, phi->in[index])};
  }
  guint lines = e->body->lines->len;
  emit_moves(e, moves, count);
  EACH (Node, phi, to->phis) {
    int reg = home_of(e, phi).reg;
    if (reg != NO_REGISTER && !(stale >> reg & 1) && is_moved(e->allocation, phi, index))
      save_if_early(e, phi);
  }
  if (e->body->lines->len > lines)
    e->bindings.before = e->bindings.during;
  settle(e, from);
  if (!e->is_framed[to->dominator->order])
    raise_base(e);
}

static void start_node(Emitter *e, const Node *node) {
  e->origin = node->origin;
  e->bindings = (LineBindings){bindings_at(e, node, false), bindings_at(e, node, true)};
}

static void emit_node(Emitter *e, Node *const *nodes) {
  const Node *node = nodes[0];
  start_node(e, node);
  switch (node->kind) {
  case N_PARAMETER:
  case N_RESULT:
  case N_FENCE: break;
  case N_STORE: emit_line(e, calculation(e, node)); break;
  case N_PUT:
    emit_line(e, (Instruction){OP_WPUT, .b = source(e, node, 0), .type = node->type,
                               .constant = node->value});
    break;
  case N_NONZERO: emit_nonzero(e, node); break;
  case N_CHECK: emit_check(e, node); break;
  case N_CALL:
  case N_SERVICE: emit_call(e, nodes); break;
  case N_JUMP: emit_edge(e, node->block); break;
  case N_BRANCH:
    settle(e, node->block);
    e->body->branch = test_in(e, node);
    break;
  case N_DISPATCH:
    settle(e, node->block);
    emit_line(e, (Instruction){OP_WJUMP, .a = source(e, node, 0)});
    break;
  case N_RETURN:
  case N_LEAP:
    pass(e, node);
    if (node->kind == N_RETURN)
      raise_base(e);
    emit_line(e, (Instruction){OP_WJUMP, .a = node->kind == N_LEAP
                                                  ? FIRST_ARGUMENT + 1
                                                  : e->allocation->return_address.reg});
    break;
  case N_NEVER:
    if (node->block->nodes->len == 1 || !nodes[-1]->callee.never_returns)
      emit_line(e, (Instruction){OP_WRUNTIME, .mode = SERVICE_ABORT});
    break;
  case N_RETURN_ADDRESS:
    emit_move(e, home_of(e, node),
              e->lowered ? in_frame(e->allocation->return_address.offset)
                         : in_register(e->allocation->return_address.reg));
    save_if_early(e, node);
    break;
  default: emit_value(e, node);
  }
}

static void emit_entry(Emitter *e, const Block *entry) {
  start_node(e, entry->nodes->pdata[0]);
  e->bindings = (LineBindings){0}; // the parameters are not in their locations yet
  e->origin.c_scope = e->listing->program->c_info && e->origin.line ? PROLOGUE_SCOPE : 0;
  if (e->is_framed[0])
    lower_base(e);
  receive(e, (Node **)entry->nodes->pdata, N_PARAMETER);
}

static void emit_arrival(Emitter *e, const Block *block, const Body *above) {
  const Arrival *arrival = &e->arrivals[block->order];
  memcpy(e->holders, arrival->holders, sizeof e->holders);
  e->stale = block->predecessors->len > 1 ? arrival->stale : above->stale;
  inherit_copies(e, block, above);
  e->lowered = e->is_framed[block->dominator->order] ? e->allocation->frame_bytes : 0;
  start_node(e, block->nodes->pdata[0]);
  if (e->is_framed[block->order])
    lower_base(e);
  if (block->nodes->len > 1 || terminator(block)->kind != N_JUMP)
    reload_needed(e, (Node **)block->nodes->pdata);
}

void emit_function(Listing *listing, Graph *graph, Callee *self) {
  g_autoptr(Allocation) allocation = allocate_registers(graph, self);
  g_autoptr(GArray) bodies =
      g_array_set_size(g_array_new(false, true, sizeof(Body)), graph->blocks->len);
  Emitter e = {listing, allocation, .is_framed = find_framed_blocks(allocation),
               .arrivals = plan_reloads(allocation)};
  EACH (Node, call, allocation->calls)
    e.loses_return_address |= clobbers(call, allocation->return_address.reg);
  EACH (Block, block, graph->blocks) {
    e.body = &g_array_index(bodies, Body, block->order);
    e.body->lines = g_array_new(false, false, sizeof(Line));
    if (block->order)
      emit_arrival(&e, block, &g_array_index(bodies, Body, block->dominator->order));
    else
      emit_entry(&e, block);
    for (guint i = 0; i < block->nodes->len; i++)
      emit_node(&e, (Node **)block->nodes->pdata + i);
    e.body->at_end = e.bindings;
    e.body->lowered = e.lowered;
    e.body->stale = e.stale;
    memcpy(e.body->copies, e.copies, sizeof e.copies);
  }
  self->uses_frame = e.uses_frame;
  self->never_returns = true;
  EACH (Block, block, graph->blocks)
    self->never_returns &= terminator(block)->kind != N_RETURN && terminator(block)->kind != N_LEAP;
  lines_add(listing->code, (Instruction){OP_LB, .label = self->label, .opt = 1}, (Origin){0});
  if (graph->is_for_size)
    merge_tails(graph, bodies);
  lay_out(listing, graph, bodies);
  for (guint i = 0; i < graph->blocks->len; i++)
    g_array_unref(g_array_index(bodies, Body, i).lines);
}
