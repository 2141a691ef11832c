#include "front/cc/passes/products.h"

#define PRODUCT "osecpu.product."

bool is_hidden_product(Value in) {
  return g_str_has_prefix(called_name(in), PRODUCT);
}

static bool extends(Value value, LLVMOpcode opcode) {
  return opcode_of(value) == opcode && LLVMIsAInstruction(value) &&
         LLVMGetIntTypeWidth(LLVMTypeOf(operand_of(value, 0))) <= 32;
}

static void hide(Editor *editor, Value product) {
  LLVMOpcode opcode = opcode_of(operand_of(product, 0)) == LLVMSExt ? LLVMSExt : LLVMZExt;
  if (!extends(operand_of(product, 0), opcode) || !extends(operand_of(product, 1), opcode))
    return;
  edit_before(editor, product);
  Value words[2];
  for (int i = 0; i < 2; i++)
    words[i] = LLVMBuildIntCast2(editor->builder, operand_of(operand_of(product, i), 0),
                                 editor->word, opcode == LLVMSExt, "");
  Value call = edit_inert_call(editor, opcode == LLVMSExt ? PRODUCT "signed" : PRODUCT "unsigned",
                               LLVMTypeOf(product), 2, words, TOUCHES_NOTHING);
  add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "speculatable", 0);
  add_named_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "call-inline-cost",
                      "10");
  edit_replace(product, call);
}

// LLVM gathers the additions of a sum at its end, where each product would wait in two registers.
static void show(Editor *editor, Value call) {
  bool is_signed = g_str_equal(called_name(call), PRODUCT "signed");
  Value user = has_one_use(call) ? LLVMGetUser(LLVMGetFirstUse(call)) : NULL;
  edit_before(editor, call);
  if (user && LLVMIsABinaryOperator(user) &&
      LLVMGetInstructionParent(user) == LLVMGetInstructionParent(call))
    LLVMPositionBuilderBefore(editor->builder, user);
  Value factors[2];
  for (int i = 0; i < 2; i++)
    factors[i] =
        LLVMBuildIntCast2(editor->builder, operand_of(call, i), LLVMTypeOf(call), is_signed, "");
  edit_replace(call, LLVMBuildMul(editor->builder, factors[0], factors[1], ""));
}

// One whose factor has turned out constant is shown again, so that it can be folded.
void products_hide(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      if (opcode_of(in) == LLVMMul && LLVMTypeOf(in) == LLVMInt64TypeInContext(editor->context))
        hide(editor, in);
      else if (is_hidden_product(in) &&
               (LLVMIsAConstantInt(operand_of(in, 0)) || LLVMIsAConstantInt(operand_of(in, 1))))
        show(editor, in);
}

void products_show(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      if (is_hidden_product(in))
        show(editor, in);
}
