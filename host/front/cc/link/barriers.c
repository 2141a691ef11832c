#include "front/cc/link/barriers.h"

#include "front/cc/ir/editor.h"
#include <stdlib.h>
#include <string.h>

bool assembly_is_empty(const char *text) {
  return g_regex_match_simple("^(?:[\\s;]|(?:#|//)[^\n]*+|/\\*.*?\\*/)*+$", text,
                              G_REGEX_DOTALL | G_REGEX_RAW, 0);
}

// LLVM 16 shows the text and the constraints only by printing them, each in quotes. NULL if the
// text has an instruction.
static GStrv constraints_of_barrier(Value assembly) {
  char *printed = LLVMPrintValueToString(assembly);
  g_auto(GStrv) parts = g_strsplit(printed, "\"", -1);
  LLVMDisposeMessage(printed);
  g_autoptr(GString) text = g_string_new(parts[1]);
  g_string_replace(text, "\\0A", "\n", 0);
  g_string_replace(text, "\\09", "\t", 0);
  return assembly_is_empty(text->str) ? g_strsplit(parts[3], ",", -1) : NULL;
}

static bool is_in_memory(const char *constraint) {
  return strchr(constraint, '*');
}

// The operands are the addresses of the outputs in memory, and then the inputs. An input that is
// tied to an output has that one's number as its constraint.
static Value input_tied_to(Value call, char **constraints, int output) {
  for (int operand = 0; *constraints && **constraints != '~'; constraints++) {
    if (g_ascii_isdigit(**constraints) && strtol(*constraints, NULL, 10) == output)
      return operand_of(call, operand);
    operand += **constraints != '=' || is_in_memory(*constraints);
  }
  return NULL;
}

static Value hide(Editor *editor, Value call, Value value, Type result) {
  Type type = LLVMTypeOf(value);
  bool grows = LLVMABISizeOfType(editor->layout, result) > LLVMABISizeOfType(editor->layout, type);
  Value local = edit_local(editor, function_of(call), grows ? result : type);
  edit_before(editor, call);
  LLVMSetVolatile(LLVMBuildStore(editor->builder, value, local), true);
  Value hidden = LLVMBuildLoad2(editor->builder, result, local, "");
  LLVMSetVolatile(hidden, true);
  return hidden;
}

static void lower(Editor *editor, Value call, char **constraints) {
  LLVMBuilderRef builder = editor->builder;
  bool has_many = kind_of(call) == LLVMStructTypeKind;
  Value results = kind_of(call) == LLVMVoidTypeKind ? NULL : LLVMConstNull(LLVMTypeOf(call));
  edit_before(editor, call);
  for (int output = 0, address = 0, result = 0; constraints[output] && *constraints[output] == '=';
       output++) {
    Value input = input_tied_to(call, constraints, output);
    bool in_memory = is_in_memory(constraints[output]);
    if (input && in_memory) {
      LLVMBuildStore(builder, input, operand_of(call, address));
    } else if (input) {
      Type type = has_many ? LLVMStructGetTypeAtIndex(LLVMTypeOf(call), result) : LLVMTypeOf(call);
      Value hidden = hide(editor, call, input, type);
      results = has_many ? LLVMBuildInsertValue(builder, results, hidden, result, "") : hidden;
    }
    address += in_memory;
    result += !in_memory;
  }
  unsigned count = LLVMGetNumArgOperands(call);
  g_autofree Value *operands = g_new(Value, count);
  for (unsigned i = 0; i < count; i++)
    operands[i] = operand_of(call, (int)i);
  edit_barrier(editor, count, operands);
  if (results)
    LLVMReplaceAllUsesWith(call, results);
  LLVMInstructionEraseFromParent(call);
}

void barriers_lower(LLVMModuleRef module) {
  g_auto(Editor) editor = editor_of(module);
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (in, function) {
      Value assembly = LLVMIsACallInst(in) ? LLVMIsAInlineAsm(LLVMGetCalledValue(in)) : NULL;
      g_auto(GStrv) constraints = assembly ? constraints_of_barrier(assembly) : NULL;
      if (constraints)
        lower(&editor, in, constraints);
    }
}
