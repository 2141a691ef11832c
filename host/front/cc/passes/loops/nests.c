#include "front/cc/passes/loops/nests.h"

#include "front/cc/graph/estimate.h"
#include "front/cc/graph/flow.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define UNROLL "llvm.loop.unroll."

enum { DEEPEST_TEST = 4 };

static Block *add_block(Nests *nests, LLVMBasicBlockRef source) {
  Graph *graph = nests->graph;
  Block *block = g_hash_table_lookup(nests->blocks, source);
  if (block)
    return block;
  block = graph->at = g_hash_table_size(nests->blocks) ? block_new(graph) : graph->at;
  g_hash_table_insert(nests->blocks, source, block);
  g_hash_table_insert(nests->sources, block, source);
  Value last = LLVMGetBasicBlockTerminator(source);
  Node *zeros[] = {node_constant_of(graph, 0), node_constant_of(graph, 0)};
  if (LLVMIsABranchInst(last) && LLVMIsConditional(last)) {
    node_add(graph, N_BRANCH, 2, zeros)->mode = WORD_LTU;
    block->taken = expected_probability(last);
  } else {
    node_add(graph,
             LLVMIsABranchInst(last)        ? N_JUMP
             : LLVMIsASwitchInst(last)      ? N_DISPATCH
             : LLVMIsAUnreachableInst(last) ? N_NEVER
                                            : N_RETURN,
             0, NULL);
  }
  return block;
}

Nests *nests_of(Value function) {
  Nests *nests = g_new(Nests, 1);
  *nests = (Nests){graph_new(), g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
  add_block(nests, LLVMGetEntryBasicBlock(function));
  EACH (Block, block, nests->graph->blocks) {
    Value last = LLVMGetBasicBlockTerminator(nests_source(nests, block));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
      block_connect(block, add_block(nests, LLVMGetSuccessor(last, i)));
  }
  flow_analyse(nests->graph);
  EACH (Loop, loop, nests->graph->loops) {
    double trips = nests_count(nests, loop).trips;
    if (trips > 1)
      loop->latch->taken = successor(loop->latch, 0) == loop->header ? 1 - 1 / trips : 1 / trips;
  }
  estimate_frequencies(nests->graph);
  return nests;
}

void nests_free(Nests *nests) {
  graph_free(nests->graph);
  g_hash_table_unref(nests->blocks);
  g_hash_table_unref(nests->sources);
  g_free(nests);
}

Value nests_incoming(const Nests *nests, Value phi, const Block *from) {
  return LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) != nests_source(nests, from));
}

static int64_t extended(uint64_t number, Value like, bool is_signed) {
  unsigned spare = 64 - LLVMGetIntTypeWidth(LLVMTypeOf(like));
  return is_signed ? (int64_t)(number << spare) >> spare : (int64_t)(number << spare >> spare);
}

// The predicates of order come in fours: >, >=, <, <=.
static bool holds(Value test, uint64_t a, uint64_t b) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  if (predicate <= LLVMIntNE)
    return (a == b) == (predicate == LLVMIntEQ);
  unsigned order = (predicate - LLVMIntUGT) % 4;
  Value like = operand_of(test, 0);
  bool is_less =
      predicate >= LLVMIntSGT ? extended(a, like, true) < extended(b, like, true) : a < b;
  return a == b ? order % 2 : is_less == (order >= 2);
}

// Fails unless the value depends on nothing but the counter.
static bool evaluate(Value value, Value counter, uint64_t count, int depth, uint64_t *result) {
  if (kind_of(value) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    return false;
  if (value == counter || LLVMIsAConstantInt(value)) {
    *result = value == counter ? count : LLVMConstIntGetZExtValue(value);
    return true;
  }
  uint64_t in[2] = {0};
  if (depth == DEEPEST_TEST ||
      !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value)))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!evaluate(operand_of(value, i), counter, count, depth + 1, &in[i]))
      return false;
  switch (opcode_of(value)) {
  case LLVMAdd: in[0] += in[1]; break;
  case LLVMAnd: in[0] &= in[1]; break;
  case LLVMOr: in[0] |= in[1]; break;
  case LLVMShl: in[0] <<= in[1] % 64; break;
  case LLVMLShr: in[0] >>= in[1] % 64; break;
  case LLVMSExt: in[0] = extended(in[0], operand_of(value, 0), true); break;
  case LLVMICmp: in[0] = holds(value, in[0], in[1]); break;
  case LLVMZExt:
  case LLVMTrunc: break;
  default: return false;
  }
  *result = extended(in[0], value, false);
  return true;
}

static Count count_with(const Nests *nests, const Loop *loop, Value counter) {
  Value test = LLVMGetCondition(LLVMGetBasicBlockTerminator(nests_source(nests, loop->latch)));
  Value next = nests_incoming(nests, counter, loop->latch);
  Count count = {counter, .fits_word = true};
  uint64_t now, is_true;
  if (!evaluate(nests_incoming(nests, counter, loop->preheader), NULL, 0, 0, &now))
    return count;
  for (int trips = 1; trips <= MOST_TRIPS; trips++) {
    count.fits_word &= (int64_t)now == (int32_t)now;
    if (!evaluate(test, counter, now, 0, &is_true) || !evaluate(next, counter, now, 0, &now))
      break;
    if (successor(loop->latch, !is_true) != loop->header)
      return (Count){counter, trips, count.fits_word && (int64_t)now == (int32_t)now};
  }
  return count;
}

Count nests_count(const Nests *nests, const Loop *loop) {
  Count count = {0};
  const Block *latch = loop->latch;
  if (!latch || terminator(latch)->kind != N_BRANCH ||
      (loop_holds(loop, successor(latch, 0)) && loop_holds(loop, successor(latch, 1))))
    return count;
  for (Value phi = LLVMGetFirstInstruction(nests_source(nests, loop->header));
       !count.trips && LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
    count = count_with(nests, loop, phi);
  return count;
}

static Value last_of(const Nests *nests, const Block *block) {
  return LLVMGetBasicBlockTerminator(nests_source(nests, block));
}

bool nests_has_unrolling(const Editor *editor, const Nests *nests, const Loop *loop) {
  EACH (Block, from, loop->header->predecessors) {
    Value hints = LLVMGetMetadata(last_of(nests, from), metadata_kind(editor, "llvm.loop"));
    for (int i = 1; hints && loop_holds(loop, from) && i < LLVMGetNumOperands(hints); i++) {
      Value name = operand_of(operand_of(hints, i), 0);
      unsigned length;
      const char *text = name ? LLVMGetMDString(name, &length) : NULL;
      if (text && length > strlen(UNROLL) && !strncmp(text, UNROLL, strlen(UNROLL)))
        return true;
    }
  }
  return false;
}

void nests_set_unrolling(const Editor *editor, const Nests *nests, const Loop *loop, int copies) {
  LLVMContextRef context = editor->context;
  const char *name = copies ? UNROLL "count" : UNROLL "full";
  LLVMMetadataRef hint[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                            LLVMValueAsMetadata(word_constant(editor, copies))};
  LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(context, NULL, 0),
                             LLVMMDNodeInContext2(context, hint, copies ? 2 : 1)};
  LLVMMetadataRef hints = LLVMMDNodeInContext2(context, parts, 2);
  LLVMMetadataReplaceAllUsesWith(parts[0], hints);
  EACH (Block, from, loop->header->predecessors)
    if (loop_holds(loop, from))
      LLVMSetMetadata(last_of(nests, from), metadata_kind(editor, "llvm.loop"),
                      LLVMMetadataAsValue(context, hints));
}
