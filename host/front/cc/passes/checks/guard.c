// LLVM takes an access that would trap for one that cannot happen, and may drop it or its cause.
#include "front/cc/passes/checks/guard.h"

#include "front/cc/passes/locals/blocks.h"
#include <llvm-c/DebugInfo.h>

#define HIDE "osecpu.hide"
#define KEEP "osecpu.keep"

enum { DEEPEST_CHOICE = 2 };

bool guard_is_hiding(Value value) {
  return g_str_equal(called_name(value), HIDE);
}

// A choice between pointers is safe if each of them is.
static bool is_safe_at(const Editor *editor, Value pointer, int64_t offset, int64_t bytes,
                       bool writes, int depth) {
  Value object = strip_offsets(editor->layout, pointer, &offset);
  if ((LLVMIsAPHINode(object) || LLVMIsASelectInst(object)) && depth < DEEPEST_CHOICE) {
    for (int i = LLVMIsASelectInst(object) != NULL; i < LLVMGetNumOperands(object); i++)
      if (!is_safe_at(editor, operand_of(object, i), offset, bytes, writes, depth + 1))
        return false;
    return true;
  }
  if (writes && LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object))
    return false;
  int64_t size =
      object_size(editor->layout, guard_is_hiding(object) ? operand_of(object, 0) : object);
  return offset >= 0 && offset + bytes <= MAX(size, result_size(editor->layout, object));
}

static bool is_safe(const Editor *editor, Value pointer, int64_t bytes, bool writes) {
  return is_safe_at(editor, pointer, 0, bytes, writes, 0);
}

static bool is_proved(const Editor *editor, Value access) {
  if (is_memory_intrinsic(access)) {
    Value length = LLVMIsAConstantInt(operand_of(access, 2)), source = operand_of(access, 1);
    int64_t bytes = length ? (int64_t)LLVMConstIntGetZExtValue(length) : 0;
    return length && is_safe(editor, operand_of(access, 0), bytes, true) &&
           (kind_of(source) != LLVMPointerTypeKind || is_safe(editor, source, bytes, false));
  }
  bool writes = LLVMIsAStoreInst(access);
  Type type = LLVMTypeOf(accessed_value(access));
  return is_safe(editor, accessed_address(access),
                 (int64_t)LLVMStoreSizeOfType(editor->layout, type), writes);
}

static void set_guarded(const Editor *editor, Value access, bool guarded) {
  if (is_memory_intrinsic(access))
    LLVMSetOperand(access, 3, LLVMConstInt(LLVMInt1TypeInContext(editor->context), guarded, false));
  else
    LLVMSetVolatile(access, guarded);
  LLVMSetMetadata(access, metadata_kind(editor, GUARD_MARK),
                  guarded ? LLVMMDNodeInContext(editor->context, NULL, 0) : NULL);
}

Value guard_hide_before(Editor *editor, Value local, Value place) {
  edit_before(editor, place);
  Value call = edit_inert_call(editor, HIDE, editor->pointer, 1,
                               (Value[]){LLVMGetPoison(editor->pointer)}, TOUCHES_NOTHING);
  LLVMReplaceAllUsesWith(local, call);
  LLVMSetOperand(call, 0, local);
  return call;
}

// The markers of its block stay with the local itself.
Value guard_hide(Editor *editor, Value local) {
  g_autoptr(GPtrArray) markers = block_markers(local);
  Value after = markers->len ? LLVMGetNextInstruction(markers->pdata[0]) : local;
  while (LLVMIsAAllocaInst(after) && object_size(editor->layout, after) >= 0)
    after = LLVMGetNextInstruction(after);
  Value call = guard_hide_before(editor, local, after);
  for (guint i = 0; i < markers->len; i++)
    LLVMSetOperand(markers->pdata[i], MARKED_LOCAL, local);
  return call;
}

static bool is_hidden(Value local) {
  EACH_USE (use, local)
    if (guard_is_hiding(LLVMGetUser(use)))
      return true;
  return false;
}

void guard_pure_calls(Editor *editor) {
  unsigned kind = attribute_kind("memory");
  EACH_FUNCTION (function, editor->module) {
    if (!LLVMGetIntrinsicID(function))
      remove_attribute(function, "memory");
    EACH_INSTRUCTION (in, function)
      if (LLVMIsACallInst(in))
        LLVMRemoveCallSiteEnumAttribute(in, LLVMAttributeFunctionIndex, kind);
  }
}

void guard_all(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    EACH_INSTRUCTION (in, function) {
      int64_t size = object_size(editor->layout, in);
      if (size >= 0 && !is_hidden(in) && !is_used_plainly(editor->layout, in, size))
        guard_hide(editor, in);
      bool accesses = LLVMIsALoadInst(in) || LLVMIsAStoreInst(in) || is_memory_intrinsic(in);
      if (accesses && !is_volatile(in) && !is_proved(editor, in))
        set_guarded(editor, in, true);
    }
  }
}

// Whether it copies a word of a local that is also used in parts. That may be a union's pointer,
// which LLVM would cut up.
static bool moves_union(const Editor *editor, Value access) {
  Value local = is_memory_intrinsic(access) ? NULL : LLVMIsAAllocaInst(accessed_address(access));
  if (!local || object_size(editor->layout, local) != 4)
    return false;
  EACH_USE (use, local) {
    Value user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) ||
        ((LLVMIsALoadInst(user) || LLVMIsAStoreInst(user)) &&
         LLVMStoreSizeOfType(editor->layout, LLVMTypeOf(accessed_value(user))) < 4))
      return true;
  }
  return false;
}

void guard_review(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    EACH_INSTRUCTION (in, function) {
      if (guard_is_hiding(in) &&
          is_used_plainly(editor->layout, in, object_size(editor->layout, operand_of(in, 0))))
        edit_replace(in, operand_of(in, 0));
      else if (has_guard_mark(in) && is_proved(editor, in) && !moves_union(editor, in))
        set_guarded(editor, in, false);
    }
  }
}

static Value base_of(Value pointer) {
  while (opcode_of(pointer) == LLVMGetElementPtr && operand_of(pointer, 0) != pointer)
    pointer = operand_of(pointer, 0);
  return pointer;
}

static bool is_constant_global(Value pointer) {
  return LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer);
}

static GHashTable *phis_of_constants(Value function) {
  GHashTable *phis = g_hash_table_new(NULL, NULL);
  EACH_INSTRUCTION (in, function)
    for (int i = 0; LLVMIsAPHINode(in) && i < LLVMGetNumOperands(in); i++)
      if (is_constant_global(base_of(operand_of(in, i))))
        g_hash_table_add(phis, in);
  return phis;
}

// LLVM would fold a load from these without a look at its bounds, on one way into a phi too.
static bool has_known_contents(Value pointer, GHashTable *phis) {
  pointer = base_of(pointer);
  if (LLVMIsAGlobalVariable(pointer))
    return LLVMIsGlobalConstant(pointer);
  return LLVMIsAConstant(pointer) || LLVMIsAAllocaInst(pointer) ||
         g_hash_table_contains(phis, pointer);
}

void guard_loosen(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    g_autoptr(GHashTable) phis = phis_of_constants(function);
    EACH_INSTRUCTION (in, function) {
      if (!LLVMIsALoadInst(in) || !has_guard_mark(in) ||
          has_known_contents(operand_of(in, 0), phis))
        continue;
      set_guarded(editor, in, false);
      char name[64];
      g_snprintf(name, sizeof name, KEEP ".%p", (void *)LLVMTypeOf(in));
      edit_before(editor, LLVMGetNextInstruction(in));
      LLVMInstructionSetDebugLoc(
          edit_inert_call(editor, name, editor->nothing, 1, &in, TOUCHES_HIDDEN_MEMORY),
          LLVMInstructionGetDebugLoc(in));
    }
  }
}

// A hoisted load has lost its line, which the call that kept it still has.
static void remove_keeper(const Editor *editor, Value call) {
  Value load = LLVMIsALoadInst(operand_of(call, 0));
  if (load && !LLVMGetDebugLocLine(load))
    LLVMInstructionSetDebugLoc(load, LLVMInstructionGetDebugLoc(call));
  if (load && !is_volatile(load))
    set_guarded(editor, load, true);
  LLVMInstructionEraseFromParent(call);
}

void guard_remove(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    EACH_INSTRUCTION (in, function) {
      if (guard_is_hiding(in))
        edit_replace(in, operand_of(in, 0));
      else if (g_str_has_prefix(called_name(in), KEEP))
        remove_keeper(editor, in);
    }
  }
}
