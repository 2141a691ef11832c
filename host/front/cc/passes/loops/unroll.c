#include "front/cc/passes/loops/unroll.h"

#include "front/cc/ir/notes.h"
#include "front/cc/passes/checks/checks.h"
#include "front/cc/passes/loops/nests.h"

enum { LONGEST_UNROLLED = 64 }; // instructions

static bool is_costly(Value in) {
  return (opcode_of(in) == LLVMCall && !is_check(in) &&
          !g_str_has_prefix(called_name(in), "llvm.")) ||
         is_memory_intrinsic(in) || kind_of(in) == LLVMFloatTypeKind ||
         kind_of(in) == LLVMDoubleTypeKind;
}

static bool is_used_after(Value value, Value in) {
  while ((in = LLVMGetNextInstruction(in)))
    for (int i = 0; i < LLVMGetNumOperands(in); i++)
      if (operand_of(in, i) == value)
        return true;
  return false;
}

// Where a variable passes its value on to another in each iteration, so many iterations need no
// such move. Otherwise 0.
static int period_of(const Nests *nests, const Loop *loop) {
  LLVMBasicBlockRef header = nests_source(nests, loop->header);
  for (Value phi = LLVMGetFirstInstruction(header); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi)) {
    Value from = LLVMIsAPHINode(nests_incoming(nests, phi, loop->latch));
    if (!from || LLVMGetInstructionParent(from) != header)
      continue;
    Value newest = LLVMIsAInstruction(nests_incoming(nests, from, loop->latch));
    return newest && is_used_after(phi, newest) ? 3 : 2;
  }
  return 0;
}

static bool is_short_and_cheap(const Nests *nests, const Loop *loop) {
  int size = 0;
  EACH (Block, block, loop->blocks)
    for (Value in = LLVMGetFirstInstruction(nests_source(nests, block)); in;
         in = LLVMGetNextInstruction(in))
      if (block->loop != loop || is_costly(in) || (size += !is_note(in)) > LONGEST_UNROLLED)
        return false;
  return loop->latch;
}

void unroll_choose_loops(const Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    if (LLVMIsDeclaration(function) || has_attribute(function, "optnone"))
      continue;
    g_autoptr(Nests) nests = nests_of(function);
    EACH (Loop, loop, nests->graph->loops) {
      bool may_grow = !has_attribute(function, "optsize") && is_short_and_cheap(nests, loop);
      int period = may_grow ? period_of(nests, loop) : 0;
      if (period || !may_grow || loop->blocks->len > 1)
        nests_set_unrolling(editor, nests, loop, MAX(period, 1));
    }
  }
}
