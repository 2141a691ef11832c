// There is one core, which does everything in order. So an access of up to a word is atomic as it
// is, an ordering only binds the compiler, and all else is a loop round a compare-and-swap.
#include "front/cc/passes/lower/atomics.h"

static unsigned bits_of(const Editor *editor, Type type) {
  return LLVMSizeOfTypeInBits(editor->layout, type);
}

// A word goes as a pointer, so that it keeps its mark if it has one.
static Value converted(const Editor *editor, Value value, Type type) {
  LLVMBuilderRef builder = editor->builder;
  if (LLVMTypeOf(value) == type)
    return value;
  Type bits = LLVMIntTypeInContext(editor->context, bits_of(editor, LLVMTypeOf(value)));
  value = kind_of(value) == LLVMPointerTypeKind ? LLVMBuildPtrToInt(builder, value, bits, "")
                                                : LLVMBuildBitCast(builder, value, bits, "");
  value = LLVMBuildIntCast2(
      builder, value, LLVMIntTypeInContext(editor->context, bits_of(editor, type)), false, "");
  return type == editor->pointer ? LLVMBuildIntToPtr(builder, value, type, "")
                                 : LLVMBuildBitCast(builder, value, type, "");
}

// Gives the old value.
static Value exchange(Editor *editor, Value address, Value expected, Value value) {
  Type type = LLVMTypeOf(value);
  unsigned bits = bits_of(editor, type);
  Type passed = bits == 32 ? editor->pointer : LLVMIntTypeInContext(editor->context, MAX(bits, 32));
  Value arguments[] = {address, converted(editor, expected, passed),
                       converted(editor, value, passed), word_constant(editor, bits / 8)};
  return converted(editor,
                   edit_call(editor, bits > 32 ? "__osecpu_exchange64" : "__osecpu_exchange",
                             passed, bits > 32 ? 3 : 4, arguments),
                   type);
}

static Value have_same_bits(const Editor *editor, Value a, Value b) {
  Type bits = LLVMIntTypeInContext(editor->context, bits_of(editor, LLVMTypeOf(a)));
  return LLVMBuildICmp(editor->builder, LLVMIntEQ, converted(editor, a, bits),
                       converted(editor, b, bits), "");
}

static Value choose(const Editor *editor, Value first_wins, Value a, Value b) {
  return LLVMBuildSelect(editor->builder, first_wins, a, b, "");
}

static Value combine(const Editor *editor, LLVMAtomicRMWBinOp operation, Value a, Value b) {
  LLVMBuilderRef builder = editor->builder;
  switch (operation) {
  case LLVMAtomicRMWBinOpAdd: return LLVMBuildAdd(builder, a, b, "");
  case LLVMAtomicRMWBinOpSub: return LLVMBuildSub(builder, a, b, "");
  case LLVMAtomicRMWBinOpAnd: return LLVMBuildAnd(builder, a, b, "");
  case LLVMAtomicRMWBinOpNand: return LLVMBuildNot(builder, LLVMBuildAnd(builder, a, b, ""), "");
  case LLVMAtomicRMWBinOpOr: return LLVMBuildOr(builder, a, b, "");
  case LLVMAtomicRMWBinOpXor: return LLVMBuildXor(builder, a, b, "");
  case LLVMAtomicRMWBinOpMax:
    return choose(editor, LLVMBuildICmp(builder, LLVMIntSGT, a, b, ""), a, b);
  case LLVMAtomicRMWBinOpMin:
    return choose(editor, LLVMBuildICmp(builder, LLVMIntSLT, a, b, ""), a, b);
  case LLVMAtomicRMWBinOpUMax:
    return choose(editor, LLVMBuildICmp(builder, LLVMIntUGT, a, b, ""), a, b);
  case LLVMAtomicRMWBinOpUMin:
    return choose(editor, LLVMBuildICmp(builder, LLVMIntULT, a, b, ""), a, b);
  case LLVMAtomicRMWBinOpFAdd: return LLVMBuildFAdd(builder, a, b, "");
  case LLVMAtomicRMWBinOpFSub: return LLVMBuildFSub(builder, a, b, "");
  case LLVMAtomicRMWBinOpFMax:
  case LLVMAtomicRMWBinOpFMin: {
    LLVMRealPredicate wins = operation == LLVMAtomicRMWBinOpFMax ? LLVMRealOGT : LLVMRealOLT;
    Value is_no_number = LLVMBuildFCmp(builder, LLVMRealUNO, b, b, "");
    return choose(editor,
                  LLVMBuildOr(builder, LLVMBuildFCmp(builder, wins, a, b, ""), is_no_number, ""), a,
                  b);
  }
  default: return b;
  }
}

// The C API cannot split a block, so each kind of loop is a function, which LLVM may inline.
static Value loop_for(Editor *editor, LLVMAtomicRMWBinOp operation, Type type) {
  g_autofree char *name =
      g_strdup_printf("atomic.%d.%d.%u", operation, LLVMGetTypeKind(type), bits_of(editor, type));
  Value function = LLVMGetNamedFunction(editor->module, name);
  if (function)
    return function;
  function = LLVMAddFunction(editor->module, name,
                             LLVMFunctionType(type, (Type[]){editor->pointer, type}, 2, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  add_attribute(function, LLVMAttributeFunctionIndex, "null_pointer_is_valid", 0);
  LLVMBuilderRef builder = editor->builder;
  LLVMBasicBlockRef blocks[3];
  for (int i = 0; i < 3; i++)
    blocks[i] = LLVMAppendBasicBlockInContext(editor->context, function, "");
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMPositionBuilderAtEnd(builder, blocks[0]);
  LLVMBuildBr(builder, blocks[1]);
  LLVMPositionBuilderAtEnd(builder, blocks[1]);
  Value address = LLVMGetParam(function, 0), old = LLVMBuildLoad2(builder, type, address, "");
  LLVMSetVolatile(old, true);
  Value found =
      exchange(editor, address, old, combine(editor, operation, old, LLVMGetParam(function, 1)));
  LLVMBuildCondBr(builder, have_same_bits(editor, found, old), blocks[2], blocks[1]);
  LLVMPositionBuilderAtEnd(builder, blocks[2]);
  LLVMBuildRet(builder, found);
  return function;
}

static void update(Editor *editor, Value in, LLVMAtomicRMWBinOp operation, Value address,
                   Value value) {
  Value loop = loop_for(editor, operation, LLVMTypeOf(value));
  edit_before(editor, in);
  edit_replace(in, LLVMBuildCall2(editor->builder, LLVMGlobalGetValueType(loop), loop,
                                  (Value[]){address, value}, 2, ""));
}

static void compare_and_swap(Editor *editor, Value in) {
  Value expected = operand_of(in, 1);
  Value found = exchange(editor, operand_of(in, 0), expected, operand_of(in, 2));
  Value pair = LLVMBuildInsertValue(editor->builder, LLVMConstNull(LLVMTypeOf(in)), found, 0, "");
  edit_replace(in, LLVMBuildInsertValue(editor->builder, pair,
                                        have_same_bits(editor, found, expected), 1, ""));
}

static void lower_access(Editor *editor, Value in) {
  Value address = accessed_address(in), value = accessed_value(in);
  Value zero = LLVMConstNull(LLVMTypeOf(value));
  if (bits_of(editor, LLVMTypeOf(value)) > 32 && value == in) {
    edit_replace(in, exchange(editor, address, zero, zero));
  } else if (bits_of(editor, LLVMTypeOf(value)) > 32) {
    update(editor, in, LLVMAtomicRMWBinOpXchg, address, value);
  } else {
    if (LLVMGetOrdering(in) > LLVMAtomicOrderingMonotonic) {
      edit_barrier(editor, 0, NULL);
      edit_after(editor, in);
      edit_barrier(editor, 0, NULL);
    }
    LLVMSetOrdering(in, LLVMAtomicOrderingNotAtomic);
    LLVMSetVolatile(in, true);
  }
}

static void lower(Editor *editor, Value in) {
  edit_before(editor, in);
  switch (opcode_of(in)) {
  case LLVMFence: edit_replace(in, edit_barrier(editor, 0, NULL)); break;
  case LLVMAtomicCmpXchg: compare_and_swap(editor, in); break;
  case LLVMAtomicRMW:
    update(editor, in, LLVMGetAtomicRMWBinOp(in), operand_of(in, 0), operand_of(in, 1));
    break;
  case LLVMLoad:
  case LLVMStore:
    if (LLVMGetOrdering(in) != LLVMAtomicOrderingNotAtomic)
      lower_access(editor, in);
    break;
  default: break;
  }
}

void atomics_lower(Editor *editor) {
  if (editor->traits.has_handlers || editor->traits.has_threads)
    EACH_FUNCTION (function, editor->module)
      EACH_INSTRUCTION (in, function)
        lower(editor, in);
}
