#include "front/cc/emit/emit.h"

#include "front/cc/emit/allocate.h"
#include "front/cc/emit/emitter.h"
#include "front/cc/emit/layout.h"
#include "front/cc/emit/listing.h"
#include "front/cc/emit/live_ranges.h"
#include "front/cc/emit/moves.h"
#include "front/cc/emit/variables.h"

// The register that has only just been saved at this offset, if any.
static int just_saved(const Emitter *e, int offset) {
  for (guint i = e->body->lines->len; i--;) {
    const Instruction *in = &g_array_index(e->body->lines, Line, i).instruction;
    if (in->op != OP_WPUT)
      break;
    if (in->constant == offset)
      return in->b == SCRATCH + 1 ? NO_REGISTER : in->b;
  }
  return NO_REGISTER;
}

// The register that holds an input; a scratch one if it has none.
static int source(Emitter *e, const Node *node, int index) {
  Location location = location_of(e, node->in[index]);
  if (location.reg == NO_REGISTER && !location.recipe)
    location.reg = just_saved(e, location.offset);
  if (location.reg == NO_REGISTER)
    emit_move(e, in_register(SCRATCH + index), location);
  return location.reg == NO_REGISTER ? SCRATCH + index : location.reg;
}

static void save_if_early(Emitter *e, const Node *node) {
  const LiveRange *range = range_of(e->allocation, node);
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
      [N_ADD] = OP_WADD,     [N_SUB] = OP_WSUB,     [N_MUL] = OP_WMUL,    [N_AND] = OP_WAND,
      [N_OR] = OP_WOR,       [N_XOR] = OP_WXOR,     [N_SHL] = OP_WSHL,    [N_SHR] = OP_WSHR,
      [N_SAR] = OP_WSAR,     [N_MULH] = OP_WMULH,   [N_SET] = OP_WSET,    [N_MASK] = OP_WMASK,
      [N_DIV] = OP_WDIV,     [N_REM] = OP_WREM,     [N_GET] = OP_WGET,    [N_LOAD] = OP_WLOAD,
      [N_STORE] = OP_WSTORE, [N_ADVANCE] = OP_WADD, [N_APART] = OP_WAPART};
  Instruction in = {opcodes[node->kind], .type = node->type, .mode = node->mode,
                    .constant = node->value};
  if (node->count)
    in.a = source(e, node, 0);
  if (node->count == 2 && is_immediate(node->in[1]))
    in.op += WORD_CONSTANT_FORM, in.constant = node->in[1]->value;
  else if (node->count == 2)
    in.b = source(e, node, 1);
  if (node->kind == N_LOAD && node->count == 2)
    in.op = OP_WLOADX;
  if (node->kind == N_ADVANCE && node->mode)
    in.op = OP_WINDEX;
  if (node->kind == N_ADVANCE && node->value)
    in.op = OP_WPROBE;
  return in;
}

static void emit_value(Emitter *e, const Node *node) {
  Location location = location_of(e, node);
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

// Takes the parameters or results at the start of `nodes` from the argument registers.
static void receive(Emitter *e, Node *const *nodes, Kind kind) {
  Move moves[REGISTER_ARGUMENTS];
  int count = 0;
  for (; nodes[count]->kind == kind; count++)
    moves[count] =
        (Move){location_of(e, nodes[count]), in_register(FIRST_ARGUMENT + nodes[count]->value)};
  emit_moves(e, moves, count);
  for (int i = 0; i < count; i++)
    save_if_early(e, nodes[i]);
}

static int stacked_bytes(const Node *call) {
  return call->kind == N_CALL ? 4 * MAX(arguments_of(call) - REGISTER_ARGUMENTS, 0) : 0;
}

// How far the frame base moves for a call.
static int frame_for(const Allocation *allocation, const Node *call) {
  bool is_needed = stacked_bytes(call) || clobbers(call, allocation->return_address.reg) ||
                   (call->callee.uses_frame &&
                    (allocation->frame_bytes > 4 || allocation->return_address.is_saved_early));
  return call->kind == N_CALL && is_needed ? allocation->frame_bytes + stacked_bytes(call) : 0;
}

// The address for an indirect call stays in its register, unless the call needs that.
static int target_of(const Emitter *e, const Node *call) {
  int reg = location_of(e, call->in[call->count - 1]).reg;
  return reg != NO_REGISTER && reg < FIRST_ARGUMENT ? reg : INDIRECT_TARGET;
}

static void pass(Emitter *e, const Node *node, int frame) {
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

static bool is_read_by(const Emitter *e, const Node *node, const LiveRange *range) {
  for (int i = 0; i < node->count; i++)
    if (!is_immediate(node->in[i]) && range_of(e->allocation, node->in[i]) == range)
      return true;
  return false;
}

// Whether the value can stay in the frame, since the block saves it again before it needs it.
static bool stays_spilled(const Emitter *e, Node *const *later, const LiveRange *range) {
  for (; (*later)->kind < N_JUMP; later++)
    if (is_call(*later) && g_ptr_array_find(e->allocation->saved[(*later)->number], range, NULL))
      return true;
    else if (is_read_by(e, *later, range))
      break;
  return false;
}

static void emit_call(Emitter *e, Node *const *nodes) {
  const Node *call = nodes[0];
  const LiveRange *return_address = &e->allocation->return_address;
  const GPtrArray *saved = e->allocation->saved[call->number];
  int frame = frame_for(e->allocation, call);
  if (frame && !return_address->is_saved_early)
    emit_move(e, in_frame(return_address->offset), in_register(return_address->reg));
  EACH (LiveRange, range, saved)
    if (!range->recipe && !range->is_saved_early && !range->is_spilled)
      emit_move(e, in_frame(range->offset), in_register(range->reg));
  pass(e, call, frame);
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
  if (clobbers(call, return_address->reg))
    emit_move(e, in_register(return_address->reg), in_frame(return_address->offset));
  receive(e, nodes + 1, N_RESULT);
  EACH (LiveRange, range, saved)
    if (!(range->is_spilled = stays_spilled(e, nodes + 1, range)))
      emit_move(e, in_register(range->reg), (Location){NO_REGISTER, range->offset, range->recipe});
}

static void emit_edge(Emitter *e, const Block *from) {
  const Block *to = successor(from, 0);
  g_autofree Move *moves = g_new(Move, to->phis->len + 1);
  int index = predecessor_index(to, from);
  EACH (Node, phi, to->phis)
    moves[phi_index] = (Move){location_of(e, phi), location_of(e, phi->in[index])};
  guint lines = e->body->lines->len;
  emit_moves(e, moves, (int)to->phis->len);
  if (e->body->lines->len > lines)
    e->bindings.before = e->bindings.during;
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
  case N_BRANCH: e->body->branch = test_in(e, node); break;
  case N_DISPATCH: emit_line(e, (Instruction){OP_WJUMP, .a = source(e, node, 0)}); break;
  case N_RETURN:
  case N_LEAP:
    pass(e, node, 0);
    emit_line(e, (Instruction){OP_WJUMP, .a = node->kind == N_LEAP
                                                  ? FIRST_ARGUMENT + 1
                                                  : e->allocation->return_address.reg});
    break;
  case N_NEVER: emit_line(e, (Instruction){OP_WRUNTIME, .mode = SERVICE_ABORT}); break;
  case N_RETURN_ADDRESS:
    emit_move(e, location_of(e, node), in_register(e->allocation->return_address.reg));
    save_if_early(e, node);
    break;
  default: emit_value(e, node);
  }
}

static void emit_entry(Emitter *e, const Block *entry) {
  LiveRange *return_address = &e->allocation->return_address;
  double saves = 0;
  e->bindings = (LineBindings){0}; // the parameters are not in their locations yet
  e->origin.c_scope = e->listing->program->c_info && e->origin.line ? PROLOGUE_SCOPE : 0;
  EACH (Node, call, e->allocation->calls)
    saves += frame_for(e->allocation, call) ? call->block->frequency : 0;
  return_address->is_saved_early = saves >= 1;
  if (return_address->is_saved_early)
    emit_move(e, in_frame(return_address->offset), in_register(return_address->reg));
  receive(e, (Node **)entry->nodes->pdata, N_PARAMETER);
}

void emit_function(Listing *listing, Graph *graph, Callee *self) {
  g_autoptr(Allocation) allocation = allocate_registers(graph, self);
  g_autofree Body *bodies = g_new0(Body, graph->blocks->len);
  Emitter e = {listing, .allocation = allocation};
  EACH (Block, block, graph->blocks) {
    e.body = &bodies[block->order];
    e.body->lines = g_array_new(false, false, sizeof(Line));
    start_node(&e, block->nodes->pdata[0]);
    if (!block->order)
      emit_entry(&e, block);
    EACH (Node, phi, block->phis)
      save_if_early(&e, phi);
    for (guint i = 0; i < block->nodes->len; i++)
      emit_node(&e, (Node **)block->nodes->pdata + i);
    e.body->at_end = e.bindings;
  }
  self->uses_frame = e.uses_frame;
  lines_add(listing->code, (Instruction){OP_LB, .label = self->label, .opt = 1}, (Origin){0});
  lay_out(listing, graph, bodies);
  for (guint i = 0; i < graph->blocks->len; i++)
    g_array_unref(bodies[i].lines);
}
