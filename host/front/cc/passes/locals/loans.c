#include "front/cc/passes/locals/loans.h"

#include "front/cc/ir/services.h"
#include "front/cc/passes/locals/objects.h"
#include "front/cc/passes/variables.h"

static bool lend_to_calls(Editor *editor, Value loan, GError **error) {
  variables_forget_value(loan);
  for (LLVMUseRef use; (use = LLVMGetFirstUse(loan));) {
    Value call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMGetCalledValue(call) == loan || is_call_of(call, SERVICE_LEND))
      return fail_near(error, loan,
                       "a loan lasts for one call, so it can only be an argument of a call");
    Value made = LLVMInstructionClone(loan);
    edit_before(editor, call);
    LLVMInsertIntoBuilder(editor->builder, made);
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++)
      if (operand_of(call, i) == loan)
        LLVMSetOperand(call, i, made);
    edit_after(editor, call);
    objects_release(editor, word_constant(editor, -1));
  }
  LLVMInstructionEraseFromParent(loan);
  return true;
}

bool loans_end_with_calls(Editor *editor, GError **error) {
  g_autoptr(GPtrArray) loans = g_ptr_array_new();
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      if (is_call_of(in, SERVICE_LEND))
        g_ptr_array_add(loans, in);
  for (guint i = 0; i < loans->len; i++)
    if (!lend_to_calls(editor, loans->pdata[i], error))
      return false;
  return true;
}
