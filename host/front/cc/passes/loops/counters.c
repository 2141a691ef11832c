#include "front/cc/passes/loops/counters.h"

#include "front/cc/passes/loops/nests.h"

static bool has_wide_phi(Value function) {
  EACH_BLOCK (block, function)
    for (Value phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
      if (kind_of(phi) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(LLVMTypeOf(phi)) == 64)
        return true;
  return false;
}

// LLVM then narrows the comparisons and sums of the extended words.
static void narrow(Editor *editor, const Nests *nests, const Loop *loop, Value counter) {
  LLVMBuilderRef builder = editor->builder;
  Type wide = LLVMTypeOf(counter);
  Value next = nests_incoming(nests, counter, loop->latch);
  if (LLVMGetIntTypeWidth(wide) != 64 || opcode_of(next) != LLVMAdd ||
      operand_of(next, 0) != counter || !LLVMIsAConstantInt(operand_of(next, 1)) ||
      constant_of(operand_of(next, 1)) != (int32_t)constant_of(operand_of(next, 1)))
    return;
  edit_before(editor, counter);
  Value word = LLVMBuildPhi(builder, editor->word, "");
  edit_before(editor, next);
  Value values[] = {
      LLVMBuildTrunc(builder, nests_incoming(nests, counter, loop->preheader), editor->word, ""),
      LLVMBuildNSWAdd(builder, word, word_constant(editor, constant_of(operand_of(next, 1))), "")};
  LLVMBasicBlockRef ways[] = {nests_source(nests, loop->preheader),
                              nests_source(nests, loop->latch)};
  LLVMAddIncoming(word, values, ways, 2);
  edit_replace(next, LLVMBuildSExt(builder, values[1], wide, ""));
  edit_after(editor, word);
  edit_replace(counter, LLVMBuildSExt(builder, word, wide, ""));
}

void counters_narrow(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    if (has_attribute(function, "optnone") || !has_wide_phi(function))
      continue;
    g_autoptr(Nests) nests = nests_of(function);
    EACH (Loop, loop, nests->graph->loops) {
      Count count = nests_count(nests, loop);
      if (count.trips && count.fits_word)
        narrow(editor, nests, loop, count.counter);
    }
  }
}
