#include "front/cc/passes/locals/delay.h"

// Whether another object is made on the way from this one to the region.
static bool is_overtaken(const Regions *regions, Value object, LLVMBasicBlockRef start) {
  LLVMBasicBlockRef first = LLVMGetInstructionParent(object);
  for (LLVMBasicBlockRef block = start; block != first;) {
    block = region_around(regions, block);
    EACH_IN (Value, in, block == first ? object : LLVMGetFirstInstruction(block),
             LLVMGetNextInstruction)
      if (in != object && adds_to_objects(in))
        return true;
  }
  return false;
}

// Whether each way from the region's start meets a release inside it or, if it has none, as the
// first thing after it.
static bool is_released_in_time(const Regions *regions, LLVMBasicBlockRef start, const Made *made,
                                const GPtrArray *inside) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  for (guint i = 0; i < inside->len; i++)
    g_hash_table_add(seen, LLVMGetInstructionParent(inside->pdata[i]));
  for (g_ptr_array_add(waiting, start); waiting->len;) {
    LLVMBasicBlockRef block = g_ptr_array_steal_index(waiting, waiting->len - 1);
    Value last = LLVMGetBasicBlockTerminator(block);
    if (!region_contains(regions, start, block)) {
      if (inside->len || !g_ptr_array_find(made->releases, region_beginning(block), NULL))
        return false;
    } else if (g_hash_table_add(seen, block)) {
      for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
        g_ptr_array_add(waiting, LLVMGetSuccessor(last, i));
    }
  }
  return true;
}

void object_delay(Editor *editor, Regions *regions, const Made *made) {
  LLVMBasicBlockRef first = LLVMGetInstructionParent(made->object);
  LLVMBasicBlockRef start =
      region_of_uses(regions, first, &(GPtrArray){(void *[]){made->object}, 1}, NULL);
  g_autoptr(GPtrArray) inside = g_ptr_array_new();
  for (guint i = 0; i < made->releases->len; i++)
    if (region_contains(regions, start, LLVMGetInstructionParent(made->releases->pdata[i])))
      g_ptr_array_add(inside, made->releases->pdata[i]);
  if (start == first || is_overtaken(regions, made->object, start) ||
      !is_released_in_time(regions, start, made, inside))
    return;
  region_begin_with(editor, start, made->object);
  g_autoptr(GPtrArray) exits = inside->len ? NULL : region_exits(regions, editor, start);
  for (guint i = 0; exits && i < exits->len; i++) {
    edit_before(editor, exits->pdata[i]);
    objects_release(editor, word_constant(editor, -1));
  }
  for (guint i = 0; i < made->releases->len; i++)
    if (!g_ptr_array_find(inside, made->releases->pdata[i], NULL))
      LLVMInstructionEraseFromParent(made->releases->pdata[i]);
}
