// Making an object is slow. A local whose every access is proved to stay inside it needs no bounds
// of its own, so it is cut from one shared object, whose first word says how much of it is left.
#include "front/cc/passes/locals/arena.h"

#include "front/cc/passes/locals/objects.h"

#include <llvm-c/DebugInfo.h>

#define ARENA "osecpu.arena"

enum { ARENA_BYTES = 1024 };

static Value arena_of(const Editor *editor) {
  Value arena = LLVMGetNamedGlobal(editor->module, ARENA);
  if (arena)
    return arena;
  Value parts[] = {word_constant(editor, ARENA_BYTES),
                   LLVMConstNull(LLVMArrayType(editor->word, ARENA_BYTES / 4 - 1))};
  Value contents = LLVMConstStructInContext(editor->context, parts, 2, false);
  arena = LLVMAddGlobal(editor->module, LLVMTypeOf(contents), ARENA);
  LLVMSetInitializer(arena, contents);
  LLVMSetLinkage(arena, LLVMInternalLinkage);
  LLVMSetAlignment(arena, 4);
  LLVMSetThreadLocal(arena, true);
  return arena;
}

static LLVMBasicBlockRef new_block(const Editor *editor, Value function) {
  return LLVMAppendBasicBlockInContext(editor->context, function, "");
}

static void branch_if_room(const Editor *editor, Value left, LLVMBasicBlockRef yes,
                           LLVMBasicBlockRef no) {
  LLVMBuilderRef builder = editor->builder;
  Value has_room = LLVMBuildICmp(builder, LLVMIntSGT, left, word_constant(editor, 0), "");
  Value weights[] = {LLVMMDStringInContext(editor->context, "branch_weights", 14),
                     word_constant(editor, 1000), word_constant(editor, 1)};
  LLVMSetMetadata(LLVMBuildCondBr(builder, has_room, yes, no), metadata_kind(editor, "prof"),
                  LLVMMDNodeInContext(editor->context, weights, 3));
}

static void give_back(Editor *editor, Value end, Value left, int64_t bytes) {
  LLVMBuilderRef builder = editor->builder;
  Value function = function_of(end);
  LLVMBasicBlockRef inside = new_block(editor, function), outside = new_block(editor, function);
  edit_before(editor, end);
  branch_if_room(editor, left, inside, outside);
  LLVMPositionBuilderAtEnd(builder, inside);
  LLVMBuildStore(builder, LLVMBuildAdd(builder, left, word_constant(editor, bytes), ""),
                 arena_of(editor));
  LLVMInsertIntoBuilder(builder, LLVMInstructionClone(end));
  LLVMPositionBuilderAtEnd(builder, outside);
  objects_release(editor, word_constant(editor, -1));
  LLVMInstructionRemoveFromParent(end);
  LLVMInsertIntoBuilder(builder, end);
}

// When the arena is full, the bytes are an object after all.
Value arena_take(Editor *editor, Value function, int64_t bytes) {
  LLVMBuilderRef builder = editor->builder;
  g_autoptr(GPtrArray) ends = g_ptr_array_new();
  EACH_INSTRUCTION (in, function)
    if (LLVMIsAReturnInst(in))
      g_ptr_array_add(ends, in);
  LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(function), entry = new_block(editor, function),
                    ways[] = {new_block(editor, function), new_block(editor, function)};
  LLVMPositionBuilderAtEnd(builder, entry);
  edit_at_first_line(editor, first_instruction(function));
  LLVMMoveBasicBlockBefore(entry, body);
  for (Value in = LLVMGetFirstInstruction(body), next; in; in = next) {
    next = LLVMGetNextInstruction(in);
    if (LLVMIsAAllocaInst(in))
      LLVMInstructionRemoveFromParent(in), LLVMInsertIntoBuilder(builder, in);
  }
  Value arena = arena_of(editor), size = word_constant(editor, bytes), places[2];
  Value left = LLVMBuildSub(builder, LLVMBuildLoad2(builder, editor->word, arena, ""), size, "");
  branch_if_room(editor, left, ways[0], ways[1]);
  LLVMPositionBuilderAtEnd(builder, ways[0]);
  LLVMBuildStore(builder, left, arena);
  places[0] = edit_offset(editor, arena, left);
  LLVMBuildBr(builder, body);
  LLVMPositionBuilderAtEnd(builder, ways[1]);
  places[1] = object_make(editor, size, 4);
  LLVMBuildBr(builder, body);
  edit_before(editor, LLVMGetFirstInstruction(body));
  Value place = LLVMBuildPhi(builder, editor->pointer, "");
  LLVMAddIncoming(place, places, ways, 2);
  for (guint i = 0; i < ends->len; i++)
    give_back(editor, ends->pdata[i], left, bytes);
  return place;
}
