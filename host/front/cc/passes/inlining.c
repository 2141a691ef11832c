#include "front/cc/passes/inlining.h"

#include "back/native/machine.h"
#include "front/cc/ir/call_graph.h"
#include "front/cc/ir/notes.h"
#include "front/cc/passes/checks/guard.h"

enum { LARGE_PROGRAM = 2 * CODE_WORDS, FEW_USES = 2 }; // the first in instructions
static const char restrained_threshold[] = "25";

static bool has_many_uses(Value function) {
  int uses = 0;
  EACH_USE (use, function)
    if (++uses > FEW_USES)
      return true;
  return false;
}

static void restrain_calls(const Editor *editor, LLVMBasicBlockRef block) {
  static const char name[] = "function-inline-threshold";
  for (Value in = LLVMGetFirstInstruction(block); in; in = LLVMGetNextInstruction(in)) {
    Value callee = LLVMIsACallInst(in) ? LLVMIsAFunction(LLVMGetCalledValue(in)) : NULL;
    if (callee && !LLVMIsDeclaration(callee) && has_many_uses(callee))
      LLVMAddCallSiteAttribute(in, LLVMAttributeFunctionIndex,
                               LLVMCreateStringAttribute(editor->context, name, sizeof name - 1,
                                                         restrained_threshold,
                                                         sizeof restrained_threshold - 1));
  }
}

// The blocks are still in the source's order, so a loop is all from a jump back to its target.
static void restrain_outside_loops(const Editor *editor, Value function) {
  g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL),
                        awaited = g_hash_table_new(NULL, NULL);
  for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
       block = LLVMGetPreviousBasicBlock(block)) {
    Value jump = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
      if (!g_hash_table_contains(passed, LLVMGetSuccessor(jump, i)))
        g_hash_table_add(awaited, LLVMGetSuccessor(jump, i));
    if (!g_hash_table_size(awaited))
      restrain_calls(editor, block);
    g_hash_table_remove(awaited, block);
    g_hash_table_add(passed, block);
  }
}

static bool has_object(Value function) {
  EACH_INSTRUCTION (in, function)
    if (guard_is_hiding(in))
      return true;
  return false;
}

// A function that is never re-entered needs no code to make its locals.
static void keep_out_of_recursions(const Editor *editor) {
  g_autoptr(CallGraph) calls = call_graph_new(editor->module);
  EACH_FUNCTION (function, editor->module) {
    if (!has_attribute(function, "optsize") || !has_object(function) ||
        call_graph_reenters(calls, function))
      continue;
    EACH_USE (use, function) {
      Value call = LLVMIsACallInst(LLVMGetUser(use));
      if (call && LLVMGetCalledValue(call) == function &&
          !has_attribute(function, "alwaysinline") && call_graph_reenters(calls, function_of(call)))
        LLVMAddCallSiteAttribute(
            call, LLVMAttributeFunctionIndex,
            LLVMCreateEnumAttribute(editor->context, attribute_kind("noinline"), 0));
    }
  }
}

// A program that is far larger than the chip is slow unless the code that it keeps using fits
// there. So outside loops it inlines only small functions, and those that have few callers.
void inlining_restrain(const Editor *editor) {
  keep_out_of_recursions(editor);
  if (instructions_of(editor->module) <= LARGE_PROGRAM)
    return;
  EACH_FUNCTION (function, editor->module)
    restrain_outside_loops(editor, function);
}
