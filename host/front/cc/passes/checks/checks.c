#include "front/cc/passes/checks/checks.h"

// LLVM counts this intrinsic as free, and keeps it.
#define WATCH "llvm.annotation.i32.p0"

enum { WATCHED_INDEX, WATCHED_SCALE = 3 };

void check_that(Editor *editor, Value condition) {
  if (LLVMIsAConstantInt(condition) && !LLVMIsNull(condition))
    return;
  Value call = edit_inert_call(editor, CHECK_FUNCTION, editor->nothing, 1, &condition,
                               TOUCHES_HIDDEN_MEMORY);
  add_named_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "call-inline-cost",
                      "0");
}

bool is_check(Value in) {
  return g_str_equal(called_name(in), CHECK_FUNCTION);
}

void checks_distrust_promises(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function) {
      if (g_str_equal(called_name(in), "llvm.assume")) {
        LLVMInstructionEraseFromParent(in);
      } else if (LLVMIsAUnreachableInst(in) && LLVMGetDebugLocLine(in) &&
                 !LLVMGetPreviousInstruction(in)) {
        edit_before(editor, in);
        edit_call(editor, "llvm.trap", editor->nothing, 0, NULL);
      }
    }
}

static bool wraps(int64_t index, int64_t scale) {
  return index * scale != (int32_t)(index * scale);
}

// Of the constants that an index is or chooses from, the first to wrap. A phi may have thousands of
// inputs and users, so `known` keeps the answers.
static int32_t farthest_constant(Value index, GHashTable *known) {
  void *answer;
  if (LLVMIsAConstantInt(index))
    return (int32_t)constant_of(index);
  if (g_hash_table_lookup_extended(known, index, NULL, &answer))
    return GPOINTER_TO_INT(answer);
  int32_t least = 0, most = 0;
  bool chooses = LLVMIsAPHINode(index) || LLVMIsASelectInst(index);
  for (int i = 0; chooses && i < LLVMGetNumOperands(index); i++)
    if (LLVMIsAConstantInt(operand_of(index, i))) {
      least = MIN(least, (int32_t)constant_of(operand_of(index, i)));
      most = MAX(most, (int32_t)constant_of(operand_of(index, i)));
    }
  int32_t farthest = least < -most ? least : most;
  g_hash_table_insert(known, index, GINT_TO_POINTER(farthest));
  return farthest;
}

static void check_distance(Editor *editor, Value index, int64_t scale) {
  int64_t most = INT32_MAX / scale;
  Value biased = LLVMBuildAdd(editor->builder, index, word_constant(editor, most), "");
  check_that(editor, LLVMBuildICmp(editor->builder, LLVMIntULE, biased,
                                   word_constant(editor, 2 * most), ""));
}

void check_constant_index(Editor *editor, Value index, int64_t scale) {
  Value none = LLVMConstNull(editor->pointer);
  if (LLVMIsAConstant(index))
    check_distance(editor, index, scale);
  else
    edit_call(editor, WATCH, editor->word, 4,
              (Value[]){index, none, none, word_constant(editor, scale)});
}

static bool is_watch(Value in) {
  return g_str_equal(called_name(in), WATCH) && LLVMIsNull(operand_of(in, 1));
}

void checks_drop_proved(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function) {
      Value known = is_check(in) || is_watch(in) ? LLVMIsAConstantInt(operand_of(in, 0)) : NULL;
      if (known &&
          (is_check(in) ? !LLVMIsNull(known)
                        : !wraps(constant_of(known), constant_of(operand_of(in, WATCHED_SCALE)))))
        LLVMInstructionEraseFromParent(in);
    }
}

void checks_end_watches(Editor *editor) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function) {
      if (!is_watch(in))
        continue;
      int64_t scale = constant_of(operand_of(in, WATCHED_SCALE));
      edit_before(editor, in);
      if (wraps(farthest_constant(operand_of(in, WATCHED_INDEX), known), scale))
        check_distance(editor, operand_of(in, WATCHED_INDEX), scale);
      LLVMInstructionEraseFromParent(in);
    }
}
