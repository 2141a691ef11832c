#include "front/cc/passes/lower/crossings.h"

#include "front/cc/passes/locals/objects.h"
#include "program/contexts.h"

static bool may_cross(Value in) {
  Value callee = LLVMIsACallInst(in) ? LLVMGetCalledValue(in) : NULL;
  return callee && (LLVMIsAFunction(callee) ? is_import(callee) : !LLVMIsAInlineAsm(callee));
}

static void copy_structure(Editor *editor, Value call, int index, const char *attribute) {
  LLVMAttributeRef passed =
      LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind(attribute));
  if (!passed)
    return;
  Type type = LLVMGetTypeAttributeValue(passed);
  unsigned alignment = LLVMABIAlignmentOfType(editor->layout, type);
  Value size = word_constant(editor, (int64_t)LLVMABISizeOfType(editor->layout, type));
  bool is_result = g_str_equal(attribute, "sret");
  edit_before(editor, call);
  Value original = operand_of(call, index), copy = object_make(editor, size, alignment);
  LLVMSetOperand(call, index, copy);
  if (is_result)
    edit_after(editor, call);
  LLVMBuildMemCpy(editor->builder, is_result ? original : copy, alignment,
                  is_result ? copy : original, alignment, size);
  if (!is_result)
    edit_after(editor, call);
  objects_release(editor, word_constant(editor, -1));
}

void crossings_copy_structures(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      for (int i = 0; may_cross(in) && i < (int)LLVMCountParamTypes(LLVMGetCalledFunctionType(in));
           i++) {
        copy_structure(editor, in, i, "sret");
        copy_structure(editor, in, i, "byval");
      }
}

// How the arguments are divided: so many stay in registers, and a pointer to the others follows.
typedef struct {
  int count, kept, bytes;
  Type *types, function;
} Division;

static void division_clear(Division *division) {
  g_free(division->types);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Division, division_clear)

// `bytes` is 0 if all fit.
static Division divide(const Editor *editor, Type function) {
  int named = (int)LLVMCountParamTypes(function), words = 0;
  Division d = {named + LLVMIsFunctionVarArg(function), .types = g_new(Type, named + 1)};
  LLVMGetParamTypes(function, d.types);
  d.types[named] = editor->pointer;
  for (int i = 0; i < d.count; i++) {
    int own = words_of_type(editor->layout, d.types[i]);
    d.kept += (words += own) < MOST_CROSSING_ARGUMENTS;
    d.bytes += words < MOST_CROSSING_ARGUMENTS ? 0 : 4 * own;
  }
  d.bytes = words > MOST_CROSSING_ARGUMENTS ? d.bytes : 0;
  g_autofree Type *passed = g_memdup2(d.types, (d.kept + 1) * sizeof *d.types);
  passed[d.kept] = editor->pointer;
  d.function = LLVMFunctionType(LLVMGetReturnType(function), passed, d.kept + 1, false);
  return d;
}

// Moves `offset` past the argument.
static Value slot_for(Editor *editor, Value block, Type type, int *offset) {
  Value slot = edit_offset(editor, block, word_constant(editor, *offset));
  *offset += 4 * words_of_type(editor->layout, type);
  return slot;
}

static void pack_call(Editor *editor, Value call) {
  g_auto(Division) d = divide(editor, LLVMGetCalledFunctionType(call));
  if (!d.bytes)
    return;
  g_autofree Value *arguments = g_new(Value, d.kept + 1);
  edit_before(editor, call);
  Value block = arguments[d.kept] = object_make(editor, word_constant(editor, d.bytes), 4);
  for (int i = 0, offset = 0; i < d.count; i++)
    if (i < d.kept)
      arguments[i] = operand_of(call, i);
    else
      LLVMBuildStore(editor->builder, operand_of(call, i),
                     slot_for(editor, block, d.types[i], &offset));
  Value packed = LLVMBuildCall2(editor->builder, d.function, LLVMGetCalledValue(call), arguments,
                                d.kept + 1, "");
  objects_release(editor, word_constant(editor, -1));
  edit_replace(call, packed);
}

static void add_wide_entry(Editor *editor, Value function) {
  Type type = LLVMGlobalGetValueType(function);
  g_auto(Division) d = divide(editor, type);
  if (!d.bytes)
    return;
  g_autofree char *name = g_strconcat(name_of(function), WIDE_ENTRY, NULL);
  Value entry = LLVMAddFunction(editor->module, name, d.function);
  LLVMPositionBuilderAtEnd(editor->builder,
                           LLVMAppendBasicBlockInContext(editor->context, entry, ""));
  LLVMSetCurrentDebugLocation2(editor->builder, NULL);
  g_autofree Value *arguments = g_new(Value, d.count);
  for (int i = 0, offset = 0; i < d.count; i++)
    arguments[i] =
        i < d.kept
            ? LLVMGetParam(entry, i)
            : LLVMBuildLoad2(editor->builder, d.types[i],
                             slot_for(editor, LLVMGetParam(entry, d.kept), d.types[i], &offset),
                             "");
  Value result = LLVMBuildCall2(editor->builder, type, function, arguments, d.count, "");
  LLVMBuildRet(editor->builder, kind_of(result) == LLVMVoidTypeKind ? NULL : result);
}

void crossings_pack_wide_calls(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    EACH_INSTRUCTION (in, function)
      if (may_cross(in))
        pack_call(editor, in);
    if (!is_import(function) && (!LLVMIsDeclaration(function) || is_foreign(function)) &&
        has_unknown_callers(function))
      add_wide_entry(editor, function);
  }
}
