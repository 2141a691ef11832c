// A reserve's first word says how many of its bytes are left. An arena's are the locals themselves,
// and a pool's are pointers to them.
#include "front/cc/passes/locals/reserves.h"

#include "front/cc/ir/notes.h"
#include <llvm-c/DebugInfo.h>

#define ARENA "osecpu.arena"

enum { ARENA_BYTES = 1024, SMALLEST_POOL = 4 };

typedef LLVMBasicBlockRef Block;

static Value new_reserve(const Editor *editor, const char *name, Value rest) {
  int64_t bytes = 4 + (int64_t)LLVMABISizeOfType(editor->layout, LLVMTypeOf(rest));
  Value parts[] = {word_constant(editor, bytes), rest};
  return static_object(editor, name, LLVMConstStructInContext(editor->context, parts, 2, false), 4);
}

// Moves all that comes before `in` to a new block, which takes the old one's place, and leaves the
// editor at its end.
static void split_before(Editor *editor, Value in) {
  Block tail = LLVMGetInstructionParent(in);
  Block head = LLVMInsertBasicBlockInContext(editor->context, tail, "");
  Value last = LLVMGetBasicBlockTerminator(tail);
  LLVMInstructionRemoveFromParent(last); // or the phis that follow would be told of the new block
  LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
  LLVMSetCurrentDebugLocation2(editor->builder, NULL);
  LLVMPositionBuilderAtEnd(editor->builder, tail);
  LLVMInsertIntoBuilder(editor->builder, last);
  LLVMPositionBuilderAtEnd(editor->builder, head);
  bool is_before = true;
  EACH_IN (Value, moved, LLVMGetFirstInstruction(tail), LLVMGetNextInstruction)
    if ((is_before &= moved != in) || LLVMIsAAllocaInst(moved))
      LLVMInstructionRemoveFromParent(moved), LLVMInsertIntoBuilder(editor->builder, moved);
  LLVMSetCurrentDebugLocation2(editor->builder, LLVMInstructionGetDebugLoc(in));
}

// After split_before(), has the call run only if nothing is `left`. Gives the jump that ends the
// other way, and leaves the editor before that.
static Value bypass(Editor *editor, Value call, Value left) {
  LLVMBuilderRef builder = editor->builder;
  Block tail = LLVMGetInstructionParent(call);
  Block quick = LLVMInsertBasicBlockInContext(editor->context, tail, "");
  Block slow = LLVMInsertBasicBlockInContext(editor->context, tail, "");
  Value has_room = LLVMBuildICmp(builder, LLVMIntSGT, left, word_constant(editor, 0), "");
  expect_probability(LLVMBuildCondBr(builder, has_room, quick, slow), 0.999);
  LLVMPositionBuilderAtEnd(builder, slow);
  LLVMInstructionRemoveFromParent(call);
  LLVMInsertIntoBuilder(builder, call);
  LLVMBuildBr(builder, tail);
  LLVMPositionBuilderAtEnd(builder, quick);
  Value jump = LLVMBuildBr(builder, tail);
  LLVMPositionBuilderBefore(builder, jump);
  return jump;
}

static void take_from(Editor *editor, const Made *made, Value reserve, bool is_pool) {
  LLVMBuilderRef builder = editor->builder;
  Value object = made->object, step = word_constant(editor, is_pool ? 4 : made->size);
  split_before(editor, object);
  Value left = LLVMBuildSub(builder, LLVMBuildLoad2(builder, editor->word, reserve, ""), step, "");
  Value jump = bypass(editor, object, left), place = edit_offset(editor, reserve, left);
  if (is_pool)
    place = LLVMBuildLoad2(builder, editor->pointer, place, "");
  LLVMBuildStore(builder, left, reserve);
  if (made->needs_zeros)
    LLVMBuildMemSet(builder, place, LLVMConstNull(LLVMInt8TypeInContext(editor->context)),
                    word_constant(editor, made->size), 4);
  edit_before(editor, LLVMGetFirstInstruction(LLVMGetSuccessor(jump, 0)));
  Value either = LLVMBuildPhi(builder, editor->pointer, "");
  LLVMReplaceAllUsesWith(object, either);
  LLVMAddIncoming(either, (Value[]){place, object},
                  (Block[]){LLVMGetInstructionParent(jump), LLVMGetInstructionParent(object)}, 2);
  for (guint i = 0; i < made->releases->len; i++) {
    split_before(editor, made->releases->pdata[i]);
    bypass(editor, made->releases->pdata[i], left);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, left, step, ""), reserve);
  }
}

void reserve_from_arena(Editor *editor, const Made *made) {
  Value arena = LLVMGetNamedGlobal(editor->module, ARENA);
  if (!arena) {
    arena =
        new_reserve(editor, ARENA, LLVMConstNull(LLVMArrayType(editor->word, ARENA_BYTES / 4 - 1)));
    LLVMSetThreadLocal(arena, true);
  }
  take_from(editor, made, arena, false);
}

static Value new_pool(const Editor *editor, int64_t size, int64_t count) {
  g_autofree Value *objects = g_new(Value, count);
  for (int64_t i = 0; i < count; i++)
    objects[i] = static_bytes(editor, "local", size, 4);
  return new_reserve(editor, "osecpu.pool", LLVMConstArray(editor->pointer, objects, count));
}

// Each size gets as many as any other, and so each may recurse as deeply.
void reserve_from_pools(Editor *editor, const GPtrArray *all_made, int64_t bytes, int64_t objects) {
  g_autoptr(GHashTable) pools = g_hash_table_new(NULL, NULL); // by size
  int64_t one_of_each = 0;
  for (guint i = 0; i < all_made->len; i++) {
    const Made *made = all_made->pdata[i];
    if (g_hash_table_insert(pools, GINT_TO_POINTER(made->size), NULL))
      one_of_each += made->size;
  }
  int64_t count = one_of_each ? MIN(bytes / one_of_each, objects / g_hash_table_size(pools)) : 0;
  for (guint i = 0; count >= SMALLEST_POOL && i < all_made->len; i++) {
    const Made *made = all_made->pdata[i];
    void *size = GINT_TO_POINTER(made->size);
    if (!g_hash_table_lookup(pools, size))
      g_hash_table_insert(pools, size, new_pool(editor, made->size, count));
    take_from(editor, made, g_hash_table_lookup(pools, size), true);
  }
}
