#include "front/cc/passes/loops/recursion.h"

#include "front/cc/ir/notes.h"

#include <string.h>

static bool calls(Value in, Value function) {
  return LLVMIsACallInst(in) && LLVMGetCalledValue(in) == function &&
         LLVMGetCalledFunctionType(in) == LLVMGlobalGetValueType(function);
}

static Value counterpart(GHashTable *copies, Value value) {
  Value copy = g_hash_table_lookup(copies, value);
  return copy ? copy : value;
}

static void remap_operands(GHashTable *copies, Value in) {
  Value copy = counterpart(copies, in);
  if (is_note(in)) {
    if (LLVMIsADbgVariableIntrinsic(in))
      note_set_value(copy, counterpart(copies, noted_value(in)));
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(in); i++) {
    Value operand = counterpart(copies, operand_of(in, i));
    if (!LLVMIsAPHINode(in)) {
      LLVMSetOperand(copy, i, operand);
      continue;
    }
    Value from = counterpart(copies, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(in, i)));
    LLVMAddIncoming(copy, &operand, (LLVMBasicBlockRef[]){LLVMValueAsBasicBlock(from)}, 1);
  }
}

static Value copy_function(Editor *editor, Value function) {
  Value copy = LLVMAddFunction(editor->module, "unfolded", LLVMGlobalGetValueType(function));
  LLVMSetLinkage(copy, LLVMInternalLinkage);
  LLVMSetFunctionCallConv(copy, LLVMGetFunctionCallConv(function));
  add_attribute(copy, LLVMAttributeFunctionIndex, "alwaysinline", 0);
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    g_hash_table_insert(copies, LLVMGetParam(function, i), LLVMGetParam(copy, i));
  LLVMSetCurrentDebugLocation2(editor->builder, NULL);
  EACH_BLOCK (block, function) {
    LLVMBasicBlockRef new_block = LLVMAppendBasicBlockInContext(editor->context, copy, "");
    g_hash_table_insert(copies, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(new_block));
    LLVMPositionBuilderAtEnd(editor->builder, new_block);
    for (Value in = LLVMGetFirstInstruction(block); in; in = LLVMGetNextInstruction(in)) {
      Value new_in = LLVMIsAPHINode(in) ? LLVMBuildPhi(editor->builder, LLVMTypeOf(in), "")
                                        : LLVMInstructionClone(in);
      if (!LLVMIsAPHINode(in))
        LLVMInsertIntoBuilder(editor->builder, new_in);
      g_hash_table_insert(copies, in, new_in);
    }
  }
  EACH_INSTRUCTION (in, function)
    remap_operands(copies, in);
  return copy;
}

static bool is_worth_unfolding(Value function, int largest) {
  if (has_attribute(function, "optsize") || has_attribute(function, "noinline") ||
      has_attribute(function, "alwaysinline") ||
      LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
    return false;
  int size = 0, recursions = 0;
  EACH_INSTRUCTION (in, function) {
    if (LLVMIsAAllocaInst(in) || g_str_equal(called_name(in), "__setjmp"))
      return false;
    size += !is_note(in);
    recursions += calls(in, function);
  }
  return recursions && size * (recursions + 1) <= largest;
}

// LLVM inlines no function into itself, but it does inline a copy.
bool recursion_unfold(Editor *editor, int largest) {
  bool found = false;
  EACH_FUNCTION (function, editor->module) {
    if (!is_worth_unfolding(function, largest))
      continue;
    Value copy = copy_function(editor, function);
    EACH_INSTRUCTION (in, function)
      if (calls(in, function))
        LLVMSetOperand(in, LLVMGetNumOperands(in) - 1, copy);
    found = true;
  }
  return found;
}

static bool can_end(LLVMBasicBlockRef block, GHashTable *endless, GHashTable *seen) {
  if (!g_hash_table_add(seen, block))
    return false;
  for (Value in = LLVMGetFirstInstruction(block); in; in = LLVMGetNextInstruction(in))
    if (LLVMIsACallInst(in) && g_hash_table_contains(endless, LLVMGetCalledValue(in)))
      return false;
  Value last = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
    if (can_end(LLVMGetSuccessor(last, i), endless, seen))
      return true;
  return !LLVMGetNumSuccessors(last);
}

// LLVM would turn one of the calls into a loop that gathers the results, which is longer.
static bool is_smaller_without_loop(Value function) {
  int gathered = 0;
  EACH_INSTRUCTION (in, function)
    gathered += calls(in, function) && has_one_use(in) &&
                LLVMIsABinaryOperator(LLVMGetUser(LLVMGetFirstUse(in)));
  return gathered > 1 && has_attribute(function, "optsize");
}

// Each function is taken to be endless until it shows a way out.
void recursion_keep_endless(Editor *editor) {
  g_autoptr(GHashTable) endless = g_hash_table_new(NULL, NULL);
  EACH_FUNCTION (function, editor->module)
    if (!LLVMIsDeclaration(function))
      g_hash_table_add(endless, function);
  for (guint count = 0; count != g_hash_table_size(endless);) {
    count = g_hash_table_size(endless);
    EACH_FUNCTION (function, editor->module) {
      g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
      if (g_hash_table_contains(endless, function) &&
          can_end(LLVMGetEntryBasicBlock(function), endless, seen))
        g_hash_table_remove(endless, function);
    }
  }
  EACH_FUNCTION (function, editor->module)
    if (g_hash_table_contains(endless, function) || is_smaller_without_loop(function))
      LLVMAddTargetDependentFunctionAttr(function, "disable-tail-calls", "true");
}
