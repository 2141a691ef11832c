// A byte carries no pointer's mark, so a loop that only copies or swaps bytes hands that work to a
// helper, which moves whole words where it can. The loop stays, to count.
#include "front/cc/passes/loops/bytes.h"

#include "front/cc/ir/notes.h"
#include "front/cc/passes/checks/checks.h"
#include "front/cc/passes/checks/guard.h"
#include "front/cc/passes/variables.h"

enum { MOST_BLOCKS = 4, MOST_ACCESSES = 4, DEEPEST_SUM = 6, IRREGULAR = INT32_MAX };

// Its blocks run one after the other, with one test among them.
typedef struct {
  Editor *editor;
  LLVMBasicBlockRef blocks[MOST_BLOCKS], before;
  int length;
  Value branch, accesses[MOST_ACCESSES];
  int count, early; // the accesses, and those before the test
  bool has_checks;
} Loop;

static bool is_inside(const Loop *loop, LLVMBasicBlockRef block) {
  for (int i = 0; i < loop->length; i++)
    if (loop->blocks[i] == block)
      return true;
  return false;
}

static bool varies(const Loop *loop, Value value) {
  return LLVMIsAInstruction(value) && is_inside(loop, LLVMGetInstructionParent(value));
}

static bool find_cycle(Loop *loop, LLVMBasicBlockRef block, bool has_test) {
  if (loop->length && block == loop->blocks[0])
    return has_test;
  Value last = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
  if (!last || loop->length == MOST_BLOCKS || (has_test && LLVMIsConditional(last)) ||
      (loop->length && !has_one_use(LLVMBasicBlockAsValue(block))))
    return false;
  loop->blocks[loop->length++] = block;
  loop->branch = LLVMIsConditional(last) ? last : loop->branch;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
    if (find_cycle(loop, LLVMGetSuccessor(last, i), has_test || LLVMIsConditional(last)))
      return true;
  loop->length--;
  return false;
}

static Value incoming(const Loop *loop, Value phi, bool is_first) {
  return LLVMGetIncomingValue(phi, (LLVMGetIncomingBlock(phi, 0) == loop->before) != is_first);
}

static int64_t step_of_phi(const Loop *loop, Value phi) {
  int64_t step = 0;
  Value next = strip_offsets(loop->editor->layout, incoming(loop, phi, false), &step);
  bool adds = opcode_of(next) == LLVMAdd;
  if ((adds || opcode_of(next) == LLVMSub) && LLVMIsAConstantInt(operand_of(next, 1))) {
    step = LLVMConstIntGetSExtValue(operand_of(next, 1)) * (adds ? 1 : -1);
    next = operand_of(next, 0);
  }
  return next == phi && LLVMGetInstructionParent(phi) == loop->blocks[0] ? step : IRREGULAR;
}

// What each iteration adds to the value.
static int64_t step_of(const Loop *loop, Value value, int depth) {
  if (!varies(loop, value))
    return 0;
  LLVMOpcode opcode = opcode_of(value);
  if (depth == DEEPEST_SUM ||
      (LLVMTypeOf(value) != loop->editor->word && LLVMTypeOf(value) != loop->editor->pointer))
    return IRREGULAR;
  if (opcode == LLVMPHI)
    return step_of_phi(loop, value);
  if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMGetElementPtr)
    return IRREGULAR;
  int64_t sum = 0;
  Type type = NULL;
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    int64_t step = step_of(loop, operand_of(value, i), depth + 1);
    if (ABS(step) > 1 || (step && opcode == LLVMMul))
      return IRREGULAR;
    if (i && opcode == LLVMGetElementPtr)
      step *= gep_term(loop->editor->layout, value, i, &type).scale;
    sum += i && opcode == LLVMSub ? -step : step;
  }
  return sum;
}

// Computes a regular value as it is in the first iteration.
static Value at_first(const Loop *loop, Value value) {
  if (!varies(loop, value))
    return value;
  if (LLVMIsAPHINode(value))
    return incoming(loop, value, true);
  Value copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, at_first(loop, operand_of(value, i)));
  LLVMInsertIntoBuilder(loop->editor->builder, copy);
  return copy;
}

static bool find_accesses(Loop *loop) {
  for (int i = 0; i < loop->length; i++)
    for (Value in = LLVMGetFirstInstruction(loop->blocks[i]); in; in = LLVMGetNextInstruction(in)) {
      loop->has_checks |= is_check(in);
      if (is_note(in) || variables_is_shadow_store(in) || is_check(in))
        continue;
      if (in == loop->branch)
        loop->early = loop->count;
      if (LLVMIsALoadInst(in) || LLVMIsAStoreInst(in)) {
        if (loop->count == MOST_ACCESSES || is_volatile_in_source(in))
          return false;
        loop->accesses[loop->count++] = in;
      } else if (LLVMIsACallInst(in) || (opcode_of(in) >= LLVMUDiv && opcode_of(in) <= LLVMSRem)) {
        return false;
      }
    }
  return !loop->early || loop->early == loop->count;
}

static bool has_one_real_use(Value value) {
  int uses = 0;
  EACH_USE (use, value)
    uses += !variables_is_shadow_store(LLVMGetUser(use));
  return uses == 1;
}

// Whether one stores the byte that the other loads, which has no other use.
static bool moves_byte(Value load, Value store) {
  return LLVMIsALoadInst(load) && LLVMIsAStoreInst(store) && operand_of(store, 0) == load &&
         has_one_real_use(load) && kind_of(load) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(LLVMTypeOf(load)) == 8;
}

static bool are_same(const Loop *loop, Value a, Value b) {
  if (a == b || !varies(loop, a) || LLVMIsAPHINode(a) || opcode_of(a) != opcode_of(b) ||
      LLVMGetNumOperands(a) != LLVMGetNumOperands(b) ||
      (LLVMIsAGetElementPtrInst(a) &&
       LLVMGetGEPSourceElementType(a) != LLVMGetGEPSourceElementType(b)))
    return a == b;
  for (int i = 0; i < LLVMGetNumOperands(a); i++)
    if (!are_same(loop, operand_of(a, i), operand_of(b, i)))
      return false;
  return true;
}

static bool copies_or_swaps(const Loop *loop) {
  const Value *at = loop->accesses;
  if (loop->count != 4)
    return loop->count == 2 && moves_byte(at[0], at[1]);
  bool crosses = moves_byte(at[0], at[2]);
  return moves_byte(at[0], at[3 - crosses]) && moves_byte(at[1], at[2 + crosses]) &&
         are_same(loop, accessed_address(at[0]), accessed_address(at[2 + crosses])) &&
         are_same(loop, accessed_address(at[1]), accessed_address(at[3 - crosses]));
}

// Computes how often the test passes, or gives NULL. The predicates come in fours: >, >=, <, <=.
static Value count_passes(const Loop *loop) {
  Editor *editor = loop->editor;
  LLVMBuilderRef builder = editor->builder;
  Value test = LLVMIsAICmpInst(LLVMGetCondition(loop->branch));
  if (!test || !is_inside(loop, LLVMGetSuccessor(loop->branch, 0)) ||
      is_inside(loop, LLVMGetSuccessor(loop->branch, 1)))
    return NULL;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  Value a = operand_of(test, 0), b = operand_of(test, 1);
  int64_t a_step = step_of(loop, a, 0), b_step = step_of(loop, b, 0), closes = a_step - b_step;
  unsigned order = (predicate - LLVMIntUGT) % 4;
  bool is_ordered = predicate > LLVMIntNE, may_not_end = order % 2 && predicate < LLVMIntSGT;
  if (ABS(a_step) + ABS(b_step) != 1 || predicate == LLVMIntEQ ||
      (is_ordered && ((order >= 2) != (closes > 0) || may_not_end)))
    return NULL;
  a = at_first(loop, a), b = at_first(loop, b);
  Value ends[] = {LLVMBuildPtrToInt(builder, a, editor->word, ""),
                  LLVMBuildPtrToInt(builder, b, editor->word, "")};
  Value gap = LLVMBuildSub(builder, ends[closes > 0], ends[closes < 0], "");
  if (!is_ordered)
    return gap;
  return LLVMBuildSelect(builder, LLVMBuildICmp(builder, predicate, a, b, ""),
                         LLVMBuildAdd(builder, gap, word_constant(editor, order % 2), ""),
                         word_constant(editor, 0), "");
}

// If the accesses have different lines, the first one's bounds are tried at its own.
static void call_helper(const Loop *loop, Value count, int64_t step) {
  Editor *editor = loop->editor;
  Value first = loop->accesses[0], second = loop->accesses[1];
  Value arguments[] = {at_first(loop, accessed_address(second)),
                       at_first(loop, accessed_address(first)), count, word_constant(editor, step)};
  if (loop->has_checks) // which must all pass first
    edit_before(editor, LLVMGetFirstInstruction(LLVMGetSuccessor(loop->branch, 1)));
  if (LLVMGetDebugLocLine(first) != LLVMGetDebugLocLine(second)) {
    edit_at_first_line(editor, first);
    edit_call(editor, "__helper_try_bytes", editor->nothing, 3, arguments + 1);
  }
  edit_at_first_line(editor, second);
  edit_call(editor, loop->count == 2 ? "__helper_copy_bytes" : "__helper_swap_bytes",
            editor->nothing, 4, arguments);
  for (int i = loop->count; i--;) {
    variables_forget_value(loop->accesses[i]);
    LLVMInstructionEraseFromParent(loop->accesses[i]);
  }
}

static void widen_loop(Editor *editor, LLVMBasicBlockRef header) {
  Value phi = LLVMIsAPHINode(LLVMGetFirstInstruction(header));
  Loop loop = {.editor = editor};
  if (!phi || LLVMCountIncoming(phi) != 2 || !find_cycle(&loop, header, false) ||
      !find_accesses(&loop))
    return;
  loop.before = LLVMGetIncomingBlock(phi, is_inside(&loop, LLVMGetIncomingBlock(phi, 0)));
  Value entry = LLVMGetBasicBlockTerminator(loop.before);
  int64_t step = loop.count ? step_of(&loop, accessed_address(loop.accesses[0]), 0) : 0;
  for (int i = 0; i < loop.count; i++)
    if (step_of(&loop, accessed_address(loop.accesses[i]), 0) != step)
      return;
  if (ABS(step) != 1 || LLVMGetNumSuccessors(entry) != 1 || !copies_or_swaps(&loop))
    return;
  LLVMBasicBlockRef after = LLVMGetSuccessor(loop.branch, 1);
  if (loop.has_checks && (!has_one_use(LLVMBasicBlockAsValue(after)) ||
                          LLVMIsAPHINode(LLVMGetFirstInstruction(after))))
    return;
  edit_before(editor, entry);
  Value passes = count_passes(&loop);
  if (passes)
    call_helper(&loop,
                LLVMBuildAdd(editor->builder, passes, word_constant(editor, loop.early > 0), ""),
                step);
}

void bytes_widen_loops(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    if (!g_str_has_prefix(name_of(function), "__helper_"))
      EACH_BLOCK (block, function)
        widen_loop(editor, block);
}
