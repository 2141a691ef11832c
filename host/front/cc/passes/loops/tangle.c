#include "front/cc/passes/loops/tangle.h"

#include "front/cc/ir/notes.h"

// A usual interpreter, with 256 operations in 20,000 instructions, stays below this.
enum { MOST_STEPS = 8 * 1000 * 1000 };

bool is_tangled(Value function) {
  int64_t instructions = 0, loops = 0, widest_join = 0;
  g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
  EACH_INSTRUCTION (in, function)
    instructions += !is_note(in);
  EACH_BLOCK (block, function) {
    int ways = 0, ways_back = 0;
    EACH_USE (use, LLVMBasicBlockAsValue(block)) {
      Value jump = LLVMIsAInstruction(LLVMGetUser(use));
      ways++;
      ways_back += jump && !g_hash_table_contains(earlier, LLVMGetInstructionParent(jump));
    }
    g_hash_table_add(earlier, block);
    loops += ways_back > 0;
    widest_join = MAX(widest_join, ways);
  }
  return instructions * (loops + widest_join) > MOST_STEPS;
}

// Where a block jumps, if it does nothing else and no phi or loop's hint depends on it; or NULL.
static LLVMBasicBlockRef plain_target(const Editor *editor, LLVMBasicBlockRef block) {
  Value jump = LLVMIsABranchInst(LLVMGetFirstInstruction(block));
  if (!jump || LLVMIsConditional(jump) || LLVMGetMetadata(jump, metadata_kind(editor, "llvm.loop")))
    return NULL;
  LLVMBasicBlockRef target = LLVMGetSuccessor(jump, 0);
  return target == block || LLVMIsAPHINode(LLVMGetFirstInstruction(target)) ? NULL : target;
}

void tangle_drop_empty_blocks(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    if (!is_tangled(function))
      continue;
    EACH_BLOCK (block, function) {
      LLVMBasicBlockRef target = plain_target(editor, block);
      if (!target || block == LLVMGetEntryBasicBlock(function))
        continue;
      LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(target));
      LLVMDeleteBasicBlock(block);
    }
  }
}
