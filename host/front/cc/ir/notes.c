#include "front/cc/ir/notes.h"

#include <string.h>

enum { VARIABLE_NAME = 1, FUNCTION_UNIT = 5 };

static LLVMContextRef context_of(Value value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

static Value wrapped(Value value) {
  return LLVMMetadataAsValue(context_of(value), LLVMValueAsMetadata(value));
}

Value noted_value(Value note) {
  Value holder = operand_of(note, NOTE_VALUE);
  LLVMMetadataKind kind = metadata_kind_of(holder);
  bool holds_one =
      kind == LLVMLocalAsMetadataMetadataKind || kind == LLVMConstantAsMetadataMetadataKind;
  return holds_one && !LLVMIsUndef(operand_of(holder, 0)) ? operand_of(holder, 0) : NULL;
}

static Value or_poison(LLVMContextRef context, Value value) {
  return value ? value : LLVMGetPoison(LLVMInt32TypeInContext(context));
}

void note_set_value(Value note, Value value) {
  LLVMSetOperand(note, NOTE_VALUE, wrapped(or_poison(context_of(note), value)));
}

Value declaration_of(Value address) {
  EACH_USE (use, wrapped(address))
    if (is_declaration(LLVMGetUser(use)))
      return LLVMGetUser(use);
  return NULL;
}

void note_add(Editor *editor, Value value, Value variable) {
  Value arguments[] = {
      wrapped(or_poison(editor->context, value)), variable,
      LLVMMetadataAsValue(editor->context, LLVMDIBuilderCreateExpression(editor->notes, NULL, 0))};
  edit_call(editor, "llvm.dbg.value", editor->nothing, 3, arguments);
}

char *variable_name(Value variable) {
  unsigned length = 0;
  Value name = operand_of(variable, VARIABLE_NAME);
  const char *text = name ? LLVMGetMDString(name, &length) : "";
  return g_strndup(text, length);
}

GPtrArray *descriptions_of(Value global) {
  GPtrArray *descriptions = g_ptr_array_new();
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
      g_ptr_array_add(descriptions, LLVMMetadataAsValue(context_of(global), node));
  }
  LLVMDisposeValueMetadataEntries(entries);
  return descriptions;
}

char *metadata_field(Value node, const char *key) {
  char *text = LLVMPrintValueToString(node);
  const char *found = g_strrstr(text, key), *field = found ? found + strlen(key) : "";
  char *copy = g_strndup(field, strcspn(field, ",)"));
  LLVMDisposeMessage(text);
  return copy;
}

bool lists_variables(Value node) {
  bool is_function = metadata_kind_of(node) == LLVMDISubprogramMetadataKind;
  g_autofree char *kind =
      metadata_field(is_function ? operand_of(node, FUNCTION_UNIT) : node, "emissionKind: ");
  return g_str_equal(kind, "FullDebug");
}

static bool skip(const char **text, const char *word) {
  bool is_there = g_str_has_prefix(*text, word);
  *text += is_there ? strlen(word) + strspn(*text + strlen(word), ", ") : 0;
  return is_there;
}

Expression expression_of(Value expression) {
  char *text = LLVMPrintValueToString(expression), *end;
  const char *at = strchr(text, '(') + 1;
  Expression result = {.is_indirect = skip(&at, "DW_OP_deref")};
  result.is_understood = *at == ')' || g_str_has_prefix(at, "DW_OP_LLVM_fragment");
  if ((at = strstr(at, "fragment, "))) {
    uint64_t offset = g_ascii_strtoull(at + strlen("fragment, "), &end, 10);
    uint64_t size = g_ascii_strtoull(end + 1, NULL, 10);
    result.is_understood &= (offset | size) % 8 == 0;
    result.offset = (int)(offset / 8);
    result.size = (int)((offset + size + 7) / 8) - result.offset;
  }
  LLVMDisposeMessage(text);
  return result;
}

int instructions_of(LLVMModuleRef module) {
  int instructions = 0;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (in, function)
      instructions += !is_note(in);
  return instructions;
}
