// Integer arithmetic drops a pointer's mark, and keeping it costs two more words. So it is kept
// only where the result may be cast to a pointer.
#include "cc/ir/steps.h"

#include <llvm-c/DebugInfo.h>

#define CARRIES "osecpu.carries"

enum { TAG_BITS = 4 };

typedef struct {
  Editor *editor;
  GHashTable *seen;
  bool reads_memory;
} Search;

bool carriers_keep_pointer(LLVMOpcode opcode) {
  return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMAnd || opcode == LLVMOr ||
         opcode == LLVMXor;
}

static void trace(Search *search, Value number);

static void trace_arguments(Search *search, Value parameter) {
  Value function = LLVMGetParamParent(parameter);
  int index = 0;
  while (LLVMGetParam(function, index) != parameter)
    index++;
  EACH_USE (use, function) {
    Value call = LLVMIsACallInst(LLVMGetUser(use));
    if (call && LLVMGetCalledValue(call) == function && index < (int)LLVMGetNumArgOperands(call))
      trace(search, operand_of(call, index));
  }
}

static void trace_results(Search *search, Value function) {
  EACH_INSTRUCTION (in, function)
    if (LLVMIsAReturnInst(in) && LLVMGetNumOperands(in))
      trace(search, operand_of(in, 0));
}

static void trace(Search *search, Value number) {
  Editor *editor = search->editor;
  if (LLVMTypeOf(number) != editor->word || LLVMIsAConstant(number) ||
      !g_hash_table_add(search->seen, number))
    return;
  LLVMOpcode opcode = opcode_of(number);
  search->reads_memory |= opcode == LLVMLoad;
  if (LLVMIsAArgument(number)) {
    trace_arguments(search, number);
  } else if (opcode == LLVMCall && LLVMIsAFunction(LLVMGetCalledValue(number))) {
    trace_results(search, LLVMGetCalledValue(number));
  } else if (opcode == LLVMPHI || opcode == LLVMSelect) {
    for (int i = 0; i < LLVMGetNumOperands(number); i++)
      trace(search, operand_of(number, i));
  } else if (carriers_keep_pointer(opcode)) {
    LLVMSetMetadata(number, metadata_kind(editor, CARRIES),
                    LLVMMDNodeInContext(editor->context, NULL, 0));
    trace(search, operand_of(number, 0));
  }
}

// Whether the stored value is a loaded one, with a tag changed or a distance taken away.
static bool is_update(Value number) {
  if (!carriers_keep_pointer(opcode_of(number)) || opcode_of(number) == LLVMAdd)
    return false;
  Value mask = LLVMIsAConstantInt(operand_of(number, 1));
  int64_t upper = mask ? LLVMConstIntGetSExtValue(mask) >> TAG_BITS : 1;
  return opcode_of(number) == LLVMSub ? LLVMIsALoadInst(operand_of(number, 0)) != NULL
                                      : upper == -(opcode_of(number) == LLVMAnd);
}

bool carriers_are_in_source(const Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      if (LLVMIsAIntToPtrInst(in) && LLVMGetSubprogram(function))
        return true;
  return false;
}

void carriers_mark(Editor *editor) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search search = {editor, .seen = seen};
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      if (LLVMIsAIntToPtrInst(in))
        trace(&search, operand_of(in, 0));
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      if (search.reads_memory && LLVMIsAStoreInst(in) &&
          LLVMTypeOf(operand_of(in, 0)) == editor->word && is_update(operand_of(in, 0)))
        trace(&search, operand_of(in, 0));
}

bool carriers_include(Value value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(value));
  return LLVMIsAInstruction(value) &&
         LLVMGetMetadata(value, LLVMGetMDKindIDInContext(context, CARRIES, sizeof CARRIES - 1));
}
