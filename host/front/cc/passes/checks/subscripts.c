#include "front/cc/passes/checks/subscripts.h"

#include "front/cc/passes/checks/checks.h"
#include "front/cc/passes/checks/members.h"

static int64_t common_divisor(int64_t a, int64_t b) {
  return b ? common_divisor(b, a % b) : ABS(a);
}

// It counts in elements where it can, which is what LLVM knows the range of.
static void check_inside(Editor *editor, const Member *member, int64_t bytes) {
  bool is_other_type =
      member->element && bytes != (int64_t)LLVMABISizeOfType(editor->layout, member->element);
  if (is_other_type && !member->count && (member->offset < 0 || (!member->offset && bytes > 8)))
    return; // container_of, and then a copy of the whole
  int64_t unit = common_divisor(member->size, member->offset);
  for (int i = 0; i < member->count; i++)
    unit = common_divisor(unit, member->scales[i]);
  int64_t places = bytes > member->size ? 0 : (member->size - bytes) / unit + 1;
  check_that(editor, LLVMBuildICmp(editor->builder, LLVMIntULT, member_offset(editor, member, unit),
                                   word_constant(editor, places), ""));
}

// clang cuts a wider index to a word, under one of these names.
static void check_whole(Editor *editor, Value index) {
  if (!LLVMIsATruncInst(index) || !g_str_has_prefix(name_of(index), "idx"))
    return;
  Value wide = operand_of(index, 0);
  Value again = LLVMBuildSExt(editor->builder, index, LLVMTypeOf(wide), "");
  check_that(editor, LLVMBuildICmp(editor->builder, LLVMIntEQ, again, wide, ""));
}

// clang multiplies by the length of a variable row itself. The product must stay within 2^30.
static void check_row(Editor *editor, Value index) {
  if (opcode_of(index) != LLVMMul || LLVMIsAConstant(index) || LLVMTypeOf(index) != editor->word ||
      (*name_of(index) && !g_str_has_prefix(name_of(index), "vla.index")))
    return;
  LLVMBuilderRef builder = editor->builder;
  Type wide = LLVMInt64TypeInContext(editor->context);
  Value row = operand_of(index, 0), length = operand_of(index, 1);
  check_whole(editor, row);
  Value sign = LLVMBuildAShr(builder, row, word_constant(editor, 31), "");
  Value rows = LLVMBuildZExt(builder, LLVMBuildXor(builder, row, sign, ""), wide, "");
  Value product = LLVMBuildMul(builder, rows, LLVMBuildZExt(builder, length, wide, ""), "");
  check_that(editor,
             LLVMBuildICmp(builder, LLVMIntULT, product, LLVMConstInt(wide, 1 << 30, 0), ""));
}

static bool is_narrow(Value index) {
  return opcode_of(index) == LLVMZExt || opcode_of(index) == LLVMSExt;
}

// The core's own checks see to an index that is not constant; see build_advance().
static void check_indices(Editor *editor, Value gep) {
  Type type = NULL;
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    Value index = operand_of(gep, i);
    Term term = gep_term(editor->layout, gep, i, &type);
    bool is_negated = opcode_of(index) == LLVMSub && g_str_has_prefix(name_of(index), "idx");
    check_row(editor, index);
    check_whole(editor, is_negated ? operand_of(index, 1) : index);
    if (term.offset != (int32_t)term.offset)
      check_that(editor, LLVMConstNull(LLVMInt1TypeInContext(editor->context)));
    else if (term.scale > 1 && LLVMTypeOf(index) == editor->word && !is_narrow(index))
      check_constant_index(editor, index, term.scale);
  }
}

// An address that is used is inside its object or traps, even with -fwrapv.
void subscripts_check_address(Editor *editor, Value address, int64_t bytes) {
  members_visit(editor, address, bytes, check_inside);
  for (; opcode_of(address) == LLVMGetElementPtr; address = operand_of(address, 0))
    if (LLVMIsAConstant(address))
      check_indices(editor, address);
    else
      LLVMSetIsInBounds(address, true);
}

static void check_instruction(Editor *editor, Value in) {
  edit_before(editor, in);
  if (LLVMIsAGetElementPtrInst(in)) {
    check_indices(editor, in);
  } else if (LLVMIsALoadInst(in) || LLVMIsAStoreInst(in)) {
    LLVMSetMetadata(in, metadata_kind(editor, "range"), NULL); // a _Bool may hold any byte
    subscripts_check_address(
        editor, accessed_address(in),
        (int64_t)LLVMStoreSizeOfType(editor->layout, LLVMTypeOf(accessed_value(in))));
  } else if (is_memory_intrinsic(in) && LLVMIsAConstantInt(operand_of(in, 2))) {
    for (int i = 0; i < 2; i++) // a structure is assigned
      if (kind_of(operand_of(in, i)) == LLVMPointerTypeKind)
        subscripts_check_address(editor, operand_of(in, i), constant_of(operand_of(in, 2)));
  } else if (LLVMIsACallInst(in)) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(in); i++)
      if (LLVMGetCallSiteEnumAttribute(in, i + 1, attribute_kind("byval")))
        subscripts_check_address(editor, operand_of(in, (int)i), 1);
  } else if (opcode_of(in) == LLVMAtomicRMW || opcode_of(in) == LLVMAtomicCmpXchg) {
    subscripts_check_address(editor, operand_of(in, 0), 1);
  }
}

void subscripts_check(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      check_instruction(editor, in);
}
