#include "front/cc/ir/editor.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

Editor editor_of(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  return (Editor){module,
                  context,
                  LLVMGetModuleDataLayout(module),
                  LLVMCreateBuilderInContext(context),
                  LLVMInt32TypeInContext(context),
                  LLVMPointerTypeInContext(context, 0),
                  LLVMVoidTypeInContext(context),
                  .notes = LLVMCreateDIBuilder(module),
                  .paddings = g_hash_table_new(NULL, NULL)};
}

void editor_clear(Editor *editor) {
  g_hash_table_unref(editor->paddings);
  LLVMDisposeBuilder(editor->builder);
  LLVMDisposeDIBuilder(editor->notes);
}

void edit_before(Editor *editor, Value instruction) {
  LLVMPositionBuilderBefore(editor->builder, instruction);
  while (LLVMIsADbgInfoIntrinsic(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  LLVMSetCurrentDebugLocation2(editor->builder, LLVMInstructionGetDebugLoc(instruction));
}

void edit_after(Editor *editor, Value value) {
  bool is_parameter = LLVMIsAArgument(value);
  Value next =
      is_parameter ? first_instruction(LLVMGetParamParent(value)) : LLVMGetNextInstruction(value);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  LLVMPositionBuilderBefore(editor->builder, next);
  LLVMSetCurrentDebugLocation2(editor->builder,
                               is_parameter ? NULL : LLVMInstructionGetDebugLoc(value));
}

void edit_at_first_line(Editor *editor, Value from) {
  while (from && (!LLVMGetDebugLocLine(from) || LLVMIsADbgInfoIntrinsic(from)))
    from = next_instruction(from);
  LLVMSetCurrentDebugLocation2(editor->builder, from ? LLVMInstructionGetDebugLoc(from) : NULL);
}

Value edit_local(Editor *editor, Value function, Type type) {
  LLVMPositionBuilderBefore(editor->builder, first_instruction(function));
  LLVMSetCurrentDebugLocation2(editor->builder, NULL);
  Value local = LLVMBuildAlloca(editor->builder, type, "");
  LLVMSetAlignment(local, 4);
  return local;
}

Value edit_offset(Editor *editor, Value pointer, Value bytes) {
  return LLVMBuildGEP2(editor->builder, LLVMInt8TypeInContext(editor->context), pointer, &bytes, 1,
                       "");
}

unsigned metadata_kind(const Editor *editor, const char *name) {
  return LLVMGetMDKindIDInContext(editor->context, name, strlen(name));
}

void edit_mark(const Editor *editor, Value instruction, const char *name) {
  LLVMSetMetadata(instruction, metadata_kind(editor, name),
                  LLVMMDNodeInContext(editor->context, NULL, 0));
}

bool is_marked(const Editor *editor, Value instruction, const char *name) {
  return LLVMGetMetadata(instruction, metadata_kind(editor, name));
}

void edit_replace(Value instruction, Value with) {
  if (LLVMTypeOf(instruction) == LLVMTypeOf(with)) // for notes too, which are no uses
    LLVMReplaceAllUsesWith(instruction, with);
  LLVMInstructionEraseFromParent(instruction);
}

Value edit_call(Editor *editor, const char *name, Type result, int count, Value *arguments) {
  g_autofree Type *types = g_new(Type, count + 1);
  for (int i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  Type type = LLVMFunctionType(result, types, count, false);
  Value function = LLVMGetNamedFunction(editor->module, name);
  if (!function) {
    function = LLVMAddFunction(editor->module, name, type);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "nocallback", 0);
  }
  return LLVMBuildCall2(editor->builder, type, function, arguments, count, "");
}

Value edit_inert_call(Editor *editor, const char *name, Type result, int count, Value *arguments,
                      Touches touches) {
  Value call = edit_call(editor, name, result, count, arguments), callee = LLVMGetCalledValue(call);
  if (!has_attribute(callee, "willreturn")) {
    add_attribute(callee, LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(callee, LLVMAttributeFunctionIndex, "memory", touches);
  }
  return call;
}

Value edit_barrier(const Editor *editor, unsigned count, Value *operands) {
  g_autofree Type *types = g_new(Type, count);
  g_autoptr(GString) constraints = g_string_new(NULL);
  for (unsigned i = 0; i < count; i++) {
    types[i] = LLVMTypeOf(operands[i]);
    g_string_append(constraints, "X,");
  }
  g_string_append(constraints, "~{memory}");
  Type type = LLVMFunctionType(editor->nothing, types, count, false);
  Value assembly = LLVMGetInlineAsm(type, "", 0, constraints->str, constraints->len, true, false,
                                    LLVMInlineAsmDialectATT, false);
  return LLVMBuildCall2(editor->builder, type, assembly, operands, count, "");
}
