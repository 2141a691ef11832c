#include "front/cc/select/control.h"

#include "front/cc/emit/listing.h"
#include "front/cc/graph/build.h"
#include "front/cc/select/bindings.h"
#include "front/cc/select/call.h"
#include "front/cc/select/choice.h"
#include "front/cc/select/data.h"
#include "front/cc/select/integer.h"
#include "front/cc/select/memory.h"
#include "front/cc/select/operation.h"
#include "front/cc/select/origin.h"
#include "front/cc/select/unit.h"
#include "front/cc/select/value.h"
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHAIN = 4, SPARSEST_TABLE = 4 };

typedef struct {
  uint32_t value;
  Block *to;
} Case;

static Block *block_for(Selector *s, LLVMBasicBlockRef block) {
  return g_hash_table_lookup(s->blocks, block);
}

// What a phi takes from one block.
typedef struct {
  Value phi, value;
  bool is_extended, is_signed;
} Incoming;

static Incoming *incomings_of(Selector *s, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                              int count) {
  g_autoptr(GBytes) edge = g_bytes_new((void *[]){from, to}, 2 * sizeof(void *));
  Incoming *all = g_hash_table_lookup(s->edges, edge);
  if (!all)
    g_hash_table_insert(s->edges, g_steal_pointer(&edge),
                        all = graph_allocate(s->graph, (count + 1) * sizeof *all));
  return all;
}

// Whether any user, or any beyond a few phis, looks above the value's own bits.
static bool wants_extension(Value value, int depth) {
  EACH_USE (use, value) {
    Value user = LLVMGetUser(use);
    bool ignores = LLVMIsAReturnInst(user) || LLVMIsABranchInst(user) || LLVMIsACallInst(user) ||
                   (LLVMIsAPHINode(user) && depth && !wants_extension(user, depth - 1));
    if (!ignores)
      return true;
  }
  return false;
}

// The low bits that a counter never sets.
static uint32_t alignment_of(Value phi) {
  uint32_t bits = 0;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    Value value = LLVMGetIncomingValue(phi, i);
    if (opcode_of(value) == LLVMAdd && operand_of(value, 0) == phi)
      value = operand_of(value, 1);
    bits |= LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 32
                ? (uint32_t)constant_of(value)
                : 1;
  }
  return ~bits & (bits - 1);
}

// A narrow phi is extended on the way in, so that its users need not do it again.
static void make_phi(Selector *s, Value phi, int index, int count) {
  bool is_extended = wants_extension(phi, 2);
  bool is_signed =
      bits_in(s, LLVMTypeOf(phi)) > 1 && bits_in(s, LLVMTypeOf(phi)) % 32 && prefers_signed(phi);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    incomings_of(s, LLVMGetIncomingBlock(phi, i), LLVMGetInstructionParent(phi), count)[index] =
        (Incoming){phi, LLVMGetIncomingValue(phi, i), is_extended, is_signed};
  Words words = {.count = words_in(s, LLVMTypeOf(phi))};
  for (int i = 0; i < MIN(words.count, MOST_WORDS); i++) {
    words.word[i] = node_add(s->graph, N_PHI, (int)LLVMCountIncoming(phi), NULL);
    words.word[i]->count = 0;
    if (is_extended)
      known_extended(words.word[i], bits_in(s, LLVMTypeOf(phi)) - 32 * i, is_signed);
    words.word[i]->zeros |= alignment_of(phi);
  }
  if (words.count <= MOST_WORDS)
    remember(s, phi, words);
}

static void jump(Selector *s, LLVMBasicBlockRef to) {
  LLVMBasicBlockRef from = LLVMGetInstructionParent(s->instruction);
  for (const Incoming *each = incomings_of(s, from, to, 0); each->phi; each++) {
    Node **phis = g_hash_table_lookup(s->values, each->phi);
    Words words = !phis               ? (Words){0}
                  : each->is_extended ? extended(s, each->value, each->is_signed)
                                      : words_of(s, each->value);
    for (int i = 0; phis && i < words.count; i++)
      phis[i]->in[phis[i]->count++] = words.word[i];
  }
  jump_to(s, block_for(s, to));
}

// A new block that leads to `to`.
static Block *edge_to(Selector *s, LLVMBasicBlockRef to) {
  Block *from = s->graph->at, *edge = s->graph->at = block_new(s->graph);
  jump(s, to);
  s->graph->at = from;
  return edge;
}

static void select_branch(Selector *s, Value in) {
  if (!LLVMIsConditional(in)) {
    jump(s, LLVMGetSuccessor(in, 0));
    return;
  }
  Block *yes = edge_to(s, LLVMGetSuccessor(in, 0)), *no = edge_to(s, LLVMGetSuccessor(in, 1));
  branch_on(s, word_of(s, LLVMGetCondition(in)), yes, no, expected_probability(in));
}

static void dispatch(Selector *s, Node *value, const Case *cases, int count, Block *otherwise) {
  Graph *graph = s->graph;
  int span = (int)(cases[count - 1].value - cases[0].value + 1);
  Node *index = build_with(graph, N_SUB, value, cases[0].value);
  Block *inside = block_new(graph);
  branch(s, (Test){WORD_LTU, index, constant(s, span)}, inside, otherwise, 0.9);
  g_autofree int *labels = g_new(int, span);
  g_autoptr(GHashTable) connected = g_hash_table_new(NULL, NULL);
  for (int i = 0, next = 0; i < span; i++) {
    Block *to = cases[next].value == cases[0].value + i ? cases[next++].to : otherwise;
    if (g_hash_table_add(connected, to))
      block_connect(inside, to);
    to->is_dispatched_to = true;
    labels[i] = listing_block_label(s->unit->listing, to);
  }
  graph->at = inside;
  Node *entry =
      build_advance(graph, build_address(graph, select_table(s->unit, labels, span)), index, 4);
  Node *target = node_add(graph, N_LOAD, 1, &entry);
  target->type = TYPE_SINT32;
  node_add(graph, N_DISPATCH, 1, &target);
}

static void search(Selector *s, Node *value, const Case *cases, int count, Block *otherwise) {
  if (count > LONGEST_CHAIN &&
      cases[count - 1].value - cases[0].value < (uint32_t)count * SPARSEST_TABLE) {
    dispatch(s, value, cases, count, otherwise);
    return;
  }
  int half = count > LONGEST_CHAIN ? count / 2 : 1;
  Block *first = half > 1 ? block_new(s->graph) : cases[0].to,
        *rest = count > 1 ? block_new(s->graph) : otherwise;
  if (half > 1) {
    branch(s, (Test){WORD_LTU, value, constant(s, cases[half].value)}, first, rest, 0.5);
    s->graph->at = first;
    search(s, value, cases, half, otherwise);
  } else {
    branch(s, (Test){WORD_EQ, value, constant(s, cases[0].value)}, first, rest, 0);
  }
  s->graph->at = rest;
  if (count > 1)
    search(s, value, cases + half, count - half, otherwise);
}

static int by_value(const void *a, const void *b) {
  uint32_t first = ((const Case *)a)->value, second = ((const Case *)b)->value;
  return (first > second) - (first < second);
}

static Block *shared_edge(Selector *s, GHashTable *edges, LLVMBasicBlockRef to) {
  if (!g_hash_table_contains(edges, to))
    g_hash_table_insert(edges, to, edge_to(s, to));
  return g_hash_table_lookup(edges, to);
}

static void select_switch(Selector *s, Value in) {
  int count = (int)LLVMGetNumSuccessors(in) - 1;
  if (!count) {
    jump(s, LLVMGetSuccessor(in, 0));
    return;
  }
  g_autoptr(GHashTable) edges = g_hash_table_new(NULL, NULL);
  g_autofree Case *cases = g_new(Case, count);
  Words value = extended(s, operand_of(in, 0), false);
  Block *otherwise = shared_edge(s, edges, LLVMGetSuccessor(in, 0));
  for (int i = 0; i < count; i++) {
    Value label = operand_of(in, 2 + 2 * i);
    cases[i] = (Case){word_of(s, label)->value, shared_edge(s, edges, LLVMGetSuccessor(in, i + 1))};
    if (value.count > 1) {
      Block *next = i + 1 < count ? block_new(s->graph) : otherwise;
      branch(s, select_comparison(s, LLVMIntEQ, operand_of(in, 0), label), cases[i].to, next, 0);
      s->graph->at = next;
    }
  }
  qsort(cases, count, sizeof *cases, by_value);
  if (value.count == 1)
    search(s, value.word[0], cases, count, otherwise);
}

static void select_local(Selector *s, Value local) {
  int64_t size = object_size(s->unit->layout, local);
  if (size < 0)
    unsupported(s, "this use of alloca");
  s->graph->frame_bytes += ((int)size + 3) & ~3;
  g_hash_table_insert(s->locals, local, GINT_TO_POINTER(-s->graph->frame_bytes));
}

static void select_instruction(Selector *s, Value in) {
  origin_follow(s, in);
  bindings_follow(s, in);
  if (is_note(in))
    return;
  if (!has_supported_types(s, in)) {
    unsupported(s, "a vector or a number of this size");
    return;
  }
  switch (opcode_of(in)) {
  case LLVMPHI: break;
  case LLVMAlloca: select_local(s, in); break;
  case LLVMStore: select_store(s, in); break;
  case LLVMBr: select_branch(s, in); break;
  case LLVMSwitch: select_switch(s, in); break;
  case LLVMRet: select_return(s, in); break;
  case LLVMUnreachable:
    if (!terminator(s->graph->at))
      node_add(s->graph, N_NEVER, 0, NULL);
    break;
  default: remember(s, in, select_operation(s, in));
  }
}

static void make_blocks(Selector *s, LLVMBasicBlockRef block, GPtrArray *postorder) {
  if (block_for(s, block))
    return;
  s->graph->at = block == LLVMGetEntryBasicBlock(s->function) ? s->graph->at : block_new(s->graph);
  g_hash_table_insert(s->blocks, block, s->graph->at);
  g_autoptr(GPtrArray) phis = g_ptr_array_new();
  for (Value phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    g_ptr_array_add(phis, phi);
  for (int i = 0; i < (int)phis->len; i++)
    make_phi(s, phis->pdata[i], i, (int)phis->len);
  Value last = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
    make_blocks(s, LLVMGetSuccessor(last, i), postorder);
  g_ptr_array_add(postorder, block);
}

void select_function(Unit *unit, Value function, Graph *graph) {
  g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) scopes = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) edges =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  Selector s = {unit,
                graph,
                function,
                function,
                symbol_of(unit, function),
                values,
                blocks,
                locals,
                .scopes = scopes,
                edges,
                .select_expression = select_operation};
  origin_start(&s);
  select_parameters(&s);
  GPtrArray *postorder = graph_list(graph);
  make_blocks(&s, LLVMGetEntryBasicBlock(function), postorder);
  bindings_start(&s, postorder);
  for (int i = (int)postorder->len - 1; i >= 0; i--) {
    graph->at = block_for(&s, postorder->pdata[i]);
    for (Value in = LLVMGetFirstInstruction(postorder->pdata[i]); in && !*unit->error;
         in = LLVMGetNextInstruction(in))
      select_instruction(&s, in);
  }
  bindings_end(&s);
}
