#include "front/cc/passes/checks/zeros.h"

#include "front/cc/passes/locals/blocks.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define ZEROING "annotation" // clang marks its own so

// The first instruction from `in` on, in its block, that uses the local.
static Value next_use(Value in, Value local) {
  for (; in; in = LLVMGetNextInstruction(in))
    for (int i = 0; i < LLVMGetNumOperands(in); i++)
      if (operand_of(in, i) == local)
        return in;
  return NULL;
}

static int64_t size_of(const Editor *editor, Value local) {
  return MAX(object_size(editor->layout, local), result_size(editor->layout, local));
}

// A function that returns a structure fills all of it.
static bool overwrites(const Editor *editor, Value in, Value local) {
  int64_t size = size_of(editor, local);
  if (LLVMIsAStoreInst(in))
    return operand_of(in, 0) != local &&
           (int64_t)LLVMStoreSizeOfType(editor->layout, LLVMTypeOf(operand_of(in, 0))) == size;
  if (is_memory_intrinsic(in))
    return operand_of(in, 1) != local && operand_of(in, 2) == word_constant(editor, size);
  Value callee = is_exact_call(in) ? LLVMGetCalledValue(in) : NULL;
  for (int i = 1; callee && i < LLVMGetNumOperands(in); i++)
    if (operand_of(in, i) == local)
      return false;
  return callee && !LLVMIsDeclaration(callee) && operand_of(in, 0) == local &&
         result_size(editor->layout, LLVMGetFirstParam(callee)) == size;
}

static bool is_overwritten_from(const Editor *editor, Value in, Value local) {
  EACH_USE (use, local) // which spares most locals the search
    if (LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(in) &&
        overwrites(editor, LLVMGetUser(use), local))
      return next_use(in, local) && overwrites(editor, next_use(in, local), local);
  return false;
}

static unsigned alignment_of_result(Value parameter) {
  LLVMAttributeRef alignment =
      LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(parameter), 1, attribute_kind("align"));
  return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

static void fill_before(Editor *editor, Value start, Value local) {
  if (is_overwritten_from(editor, start, local))
    return;
  LLVMPositionBuilderBefore(editor->builder, start);
  LLVMSetCurrentDebugLocation2(editor->builder, NULL);
  Type type = LLVMIsAAllocaInst(local) ? LLVMGetAllocatedType(local) : NULL;
  int64_t size = size_of(editor, local);
  if (type && LLVMGetTypeKind(type) != LLVMStructTypeKind &&
      LLVMGetTypeKind(type) != LLVMArrayTypeKind &&
      (int64_t)LLVMStoreSizeOfType(editor->layout, type) == size)
    LLVMBuildStore(editor->builder, LLVMConstNull(type), local);
  else
    edit_mark(editor,
              LLVMBuildMemSet(editor->builder, local,
                              LLVMConstNull(LLVMInt8TypeInContext(editor->context)),
                              word_constant(editor, size),
                              type ? LLVMGetAlignment(local) : alignment_of_result(local)),
              ZEROING);
}

// clang has a function's blocks in the order of the source.
static GHashTable *number_blocks(Value function) {
  GHashTable *numbers = g_hash_table_new(NULL, NULL);
  EACH_BLOCK (block, function)
    g_hash_table_insert(numbers, block, GUINT_TO_POINTER(g_hash_table_size(numbers)));
  return numbers;
}

static guint number_of(GHashTable *numbers, LLVMBasicBlockRef block) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, block));
}

// After a goto backward, a variable may rightly still have its value. Only clang's names have dots.
static bool goes_back(Value function, GHashTable *numbers) {
  EACH_BLOCK (block, function)
    EACH_USE (use, LLVMBasicBlockAsValue(block))
      if (!strchr(LLVMGetBasicBlockName(block), '.') && LLVMIsAInstruction(LLVMGetUser(use)) &&
          number_of(numbers, LLVMGetInstructionParent(LLVMGetUser(use))) >=
              number_of(numbers, block))
        return true;
  return false;
}

// A local with no markers may start again in a loop: a compound literal where it stands, and a
// variable at a jump over its declaration.
static void fill_again(Editor *editor, Value local, GHashTable *numbers, bool jumps_are_forward) {
  LLVMBasicBlockRef first = NULL;
  guint last = 0;
  EACH_USE (use, local) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(LLVMGetUser(use));
    first = first && number_of(numbers, first) < number_of(numbers, block) ? first : block;
    last = MAX(last, number_of(numbers, block));
  }
  if (!first || !number_of(numbers, first) || g_str_equal(name_of(local), "retval"))
    return;
  if (g_str_has_prefix(name_of(local), ".compoundliteral")) {
    fill_before(editor, next_use(LLVMGetFirstInstruction(first), local), local);
    return;
  }
  for (LLVMBasicBlockRef to = first;
       jumps_are_forward && (to = LLVMGetNextBasicBlock(to)) && number_of(numbers, to) <= last;) {
    const char *name = LLVMGetBasicBlockName(to);
    if (!strchr(name, '.') || g_str_has_prefix(name, "sw."))
      EACH_USE (use, LLVMBasicBlockAsValue(to)) {
        Value jump = LLVMIsAInstruction(LLVMGetUser(use)),
              before = jump ? LLVMGetPreviousInstruction(jump) : NULL;
        bool is_filled = before && !LLVMIsALoadInst(before) && next_use(before, local);
        if (jump && !is_filled &&
            number_of(numbers, LLVMGetInstructionParent(jump)) < number_of(numbers, first))
          fill_before(editor, jump, local);
      }
  }
}

static void fill_locals(Editor *editor, Value function) {
  g_autoptr(GHashTable) numbers = number_blocks(function);
  bool jumps_are_forward = !goes_back(function, numbers);
  Value body = first_instruction(function);
  while (object_size(editor->layout, body) >= 0)
    body = LLVMGetNextInstruction(body);
  for (Value in = first_instruction(function); object_size(editor->layout, in) >= 0;
       in = LLVMGetNextInstruction(in)) {
    g_autoptr(GPtrArray) markers = block_markers(in);
    if (!markers->len)
      fill_again(editor, in, numbers, jumps_are_forward);
    fill_before(editor, markers->len ? LLVMGetNextInstruction(markers->pdata[0]) : body, in);
  }
  if (result_size(editor->layout, LLVMGetFirstParam(function)) > 0)
    fill_before(editor, body, LLVMGetFirstParam(function));
}

// A function that has been cast may not know that it is to return a structure.
static void fill_result(Editor *editor, Value call) {
  LLVMAttributeRef result = LLVMGetCallSiteEnumAttribute(call, 1, attribute_kind("sret"));
  if (!result || is_exact_call(call))
    return;
  edit_before(editor, call);
  Type type = LLVMGetTypeAttributeValue(result);
  LLVMBuildMemSet(editor->builder, operand_of(call, 0),
                  LLVMConstNull(LLVMInt8TypeInContext(editor->context)),
                  word_constant(editor, (int64_t)LLVMABISizeOfType(editor->layout, type)),
                  LLVMABIAlignmentOfType(editor->layout, type));
}

// A debugger should neither stop at a bare declaration, nor see a 0 before an initial value.
static void hide_zeroing(const Editor *editor, Value in) {
  Value local = LLVMIsAAllocaInst(operand_of(in, LLVMIsAStoreInst(in) != NULL));
  LLVMInstructionSetDebugLoc(in, NULL);
  if (local && is_overwritten_from(editor, LLVMGetNextInstruction(in), local))
    LLVMInstructionEraseFromParent(in);
}

static Value without_gaps(Value constant) {
  Type type = LLVMTypeOf(constant);
  if (LLVMIsUndef(constant))
    return LLVMConstNull(type);
  if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant))
    return constant;
  int count = LLVMGetNumOperands(constant);
  g_autofree Value *parts = g_new(Value, count);
  for (int i = 0; i < count; i++)
    parts[i] = without_gaps(operand_of(constant, i));
  return LLVMIsAConstantStruct(constant) ? LLVMConstNamedStruct(type, parts, count)
                                         : LLVMConstArray(LLVMGetElementType(type), parts, count);
}

void zeros_fill(Editor *editor) {
  EACH_GLOBAL (global, editor->module)
    if (!LLVMIsDeclaration(global))
      LLVMSetInitializer(global, without_gaps(LLVMGetInitializer(global)));
  EACH_FUNCTION (function, editor->module) {
    EACH_INSTRUCTION (in, function)
      if ((LLVMIsAStoreInst(in) || is_memory_intrinsic(in)) && is_marked(editor, in, ZEROING))
        hide_zeroing(editor, in);
      else if (LLVMIsACallInst(in))
        fill_result(editor, in);
    if (!LLVMIsDeclaration(function))
      fill_locals(editor, function);
  }
}

static bool stores_zeros_in(const Editor *editor, Value in, Value object, int64_t size) {
  bool fills = g_str_has_prefix(called_name(in), "llvm.memset") ||
               g_str_equal(called_name(in), "__helper_fill");
  if (fills)
    return operand_of(in, 0) == object && LLVMIsNull(operand_of(in, 1)) &&
           (is_marked(editor, in, ZEROING) || operand_of(in, 2) == word_constant(editor, size));
  int64_t offset = 0;
  return LLVMIsAStoreInst(in) && LLVMIsNull(operand_of(in, 0)) && !is_volatile(in) &&
         strip_offsets(editor->layout, operand_of(in, 1), &offset) == object && offset >= 0 &&
         offset + (int64_t)LLVMStoreSizeOfType(editor->layout, LLVMTypeOf(operand_of(in, 0))) <=
             size;
}

// Until something else uses a pointer to the object, it has only zeros.
bool zeros_spare(Editor *editor, Value object, int64_t size) {
  bool has_spared = false;
  EACH_IN (Value, in, LLVMGetNextInstruction(object), LLVMGetNextInstruction) {
    int64_t offset = 0;
    if (stores_zeros_in(editor, in, object, size)) {
      LLVMInstructionEraseFromParent(in);
      has_spared = true;
    } else if (!is_lifetime_marker(in) && strip_offsets(editor->layout, in, &offset) != object) {
      for (int i = 0; i < LLVMGetNumOperands(in); i++)
        if (strip_offsets(editor->layout, operand_of(in, i), &offset) == object)
          return has_spared;
    }
  }
  return has_spared;
}
