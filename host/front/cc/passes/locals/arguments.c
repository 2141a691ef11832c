#include "front/cc/passes/locals/arguments.h"

#include "front/cc/ir/call_graph.h"
#include "front/cc/passes/locals/objects.h"

#define LIST "__osecpu_arguments"
#define BRIEF "osecpu.brief"
#define KEEPS "osecpu.keeps-arguments"

static unsigned by_value_kind(void) {
  return attribute_kind("byval");
}

static unsigned named_arguments(Value call) {
  return LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
}

static void copy_parameter(Editor *editor, Value function, unsigned index) {
  LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, index + 1, by_value_kind());
  if (!by_value)
    return;
  Type type = LLVMGetTypeAttributeValue(by_value);
  unsigned alignment = LLVMABIAlignmentOfType(editor->layout, type);
  LLVMRemoveEnumAttributeAtIndex(function, index + 1, by_value_kind());
  if (LLVMIsDeclaration(function))
    return;
  Value parameter = LLVMGetParam(function, index), copy = edit_local(editor, function, type);
  LLVMReplaceAllUsesWith(parameter, copy);
  LLVMBuildMemCpy(editor->builder, copy, alignment, parameter, alignment,
                  word_constant(editor, (int64_t)LLVMABISizeOfType(editor->layout, type)));
}

void arguments_copy_by_value(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
      copy_parameter(editor, function, i);
    EACH_INSTRUCTION (in, function)
      for (unsigned i = 0; LLVMIsACallInst(in) && i < named_arguments(in); i++)
        LLVMRemoveCallSiteEnumAttribute(in, i + 1, by_value_kind());
  }
}

// va_start itself stays, since LLVM inlines no function that has one.
void arguments_open_lists(Editor *editor) {
  LLVMBuilderRef builder = editor->builder;
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function) {
      if (!g_str_has_prefix(called_name(in), "llvm.va_"))
        continue;
      edit_before(editor, in);
      if (g_str_has_prefix(called_name(in), "llvm.va_start")) {
        LLVMBuildStore(
            builder, edit_inert_call(editor, LIST, editor->pointer, 0, NULL, TOUCHES_HIDDEN_MEMORY),
            operand_of(in, 0));
        LLVMSetOperand(in, 0, LLVMConstNull(editor->pointer));
        continue;
      }
      if (g_str_has_prefix(called_name(in), "llvm.va_copy"))
        LLVMBuildStore(builder, LLVMBuildLoad2(builder, editor->pointer, operand_of(in, 1), ""),
                       operand_of(in, 0));
      LLVMInstructionEraseFromParent(in);
    }
}

bool arguments_is_list(Value in) {
  return g_str_equal(called_name(in), LIST);
}

void arguments_may_be_kept(Value function) {
  add_named_attribute(function, LLVMAttributeFunctionIndex, KEEPS, "");
}

static Type variable_argument_type(Value call, unsigned index) {
  LLVMAttributeRef by_value = LLVMGetCallSiteEnumAttribute(call, index + 1, by_value_kind());
  return by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(operand_of(call, (int)index));
}

static int64_t slot_size(const Editor *editor, Type type) {
  return ((int64_t)LLVMABISizeOfType(editor->layout, type) + 3) & ~3;
}

static int64_t variable_bytes(const Editor *editor, Value call) {
  int64_t bytes = 0;
  for (unsigned i = named_arguments(call); i < LLVMGetNumArgOperands(call); i++)
    bytes += slot_size(editor, variable_argument_type(call, i));
  return bytes;
}

static bool is_variadic_call(Value in) {
  return LLVMIsACallInst(in) && LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(in));
}

// The variable arguments go at the end of `area`, so that reading one too many traps. A pointer to
// them takes their place.
static Value pack_arguments(Editor *editor, Value call, Value area, int64_t area_bytes) {
  LLVMBuilderRef builder = editor->builder;
  unsigned named = named_arguments(call);
  int64_t offset = area_bytes - variable_bytes(editor, call);
  g_autofree Value *arguments = g_new(Value, named + 1);
  for (unsigned i = 0; i < named; i++)
    arguments[i] = operand_of(call, (int)i);
  arguments[named] = LLVMConstNull(editor->pointer);
  edit_before(editor, call);
  for (unsigned i = named; i < LLVMGetNumArgOperands(call); i++) {
    Value argument = operand_of(call, (int)i), index = word_constant(editor, offset / 4);
    Value slot = LLVMBuildGEP2(builder, editor->word, area, &index, 1, "");
    Type type = variable_argument_type(call, i);
    if (type == LLVMTypeOf(argument))
      LLVMBuildStore(builder, argument, slot);
    else
      LLVMBuildMemCpy(builder, slot, 4, argument, LLVMABIAlignmentOfType(editor->layout, type),
                      word_constant(editor, (int64_t)LLVMABISizeOfType(editor->layout, type)));
    arguments[named] = i == named ? slot : arguments[named];
    offset += slot_size(editor, type);
  }
  Value packed = LLVMBuildCall2(builder, LLVMGetCalledFunctionType(call), LLVMGetCalledValue(call),
                                arguments, named + 1, "");
  edit_replace(call, packed);
  return packed;
}

static bool needs_own_area(const Editor *editor, Value call) {
  Value callee = LLVMGetCalledValue(call);
  return variable_bytes(editor, call) &&
         (!is_exact_call(call) || LLVMIsDeclaration(callee) ||
          has_named_attribute(callee, LLVMAttributeFunctionIndex, KEEPS));
}

static void pack_in_own_area(Editor *editor, Value call) {
  int64_t bytes = variable_bytes(editor, call);
  edit_before(editor, call);
  Value area = object_make(editor, word_constant(editor, bytes), 4);
  edit_after(editor, pack_arguments(editor, call, area, bytes));
  objects_release(editor, word_constant(editor, -1));
}

static void pack_variadic_calls(Editor *editor, const CallGraph *calls, Value function) {
  int64_t bytes = 0;
  bool is_brief = true;
  EACH_INSTRUCTION (in, function)
    if (is_variadic_call(in) && variable_bytes(editor, in) && !needs_own_area(editor, in)) {
      bytes = MAX(bytes, variable_bytes(editor, in));
      is_brief = is_brief && !call_graph_comes_back(calls, in);
    }
  Value area = bytes ? edit_local(editor, function, LLVMArrayType(editor->word, bytes / 4)) : NULL;
  if (area && is_brief)
    edit_mark(editor, area, BRIEF);
  EACH_INSTRUCTION (in, function)
    if (is_variadic_call(in) && needs_own_area(editor, in))
      pack_in_own_area(editor, in);
    else if (is_variadic_call(in))
      pack_arguments(editor, in, area, bytes);
}

void arguments_pack(Editor *editor) {
  g_autoptr(CallGraph) calls = call_graph_new(editor->module);
  EACH_FUNCTION (function, editor->module)
    pack_variadic_calls(editor, calls, function);
}

bool arguments_are_brief(const Editor *editor, Value local) {
  return is_marked(editor, local, BRIEF);
}
