#include "front/cc/passes/locals/regions.h"

typedef LLVMBasicBlockRef Block;

typedef struct {
  Block block;
  int parent;     // the smallest region around this one
  int loop_start; // the highest number that a jump leads back to from here or beyond, or 0
  int loop_end;   // the highest number from which a jump leads back here, or 0
  int rank, size; // it and the regions inside it have `size` ranks, from its own on
} Region;

// Blocks are numbered from 1, in reverse postorder. One that nothing reaches has 0.
struct Regions {
  GHashTable *numbers;
  Region *all;
  bool has_hidden_jumps;
};

static unsigned successors_of(Block block) {
  return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

static Block successor(Block block, unsigned index) {
  return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), index);
}

int region_number(const Regions *regions, Block start) {
  return GPOINTER_TO_INT(g_hash_table_lookup(regions->numbers, start));
}

// Gives the first number.
static int number_blocks(Regions *regions, Value function, int number) {
  g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL); // how many successors, plus 1
  g_autoptr(GPtrArray) path = g_ptr_array_new();
  g_ptr_array_add(path, LLVMGetEntryBasicBlock(function));
  while (path->len) {
    Block block = path->pdata[path->len - 1];
    unsigned done = GPOINTER_TO_UINT(g_hash_table_lookup(visited, block));
    g_hash_table_insert(visited, block, GUINT_TO_POINTER(done + 1));
    if (done == successors_of(block)) {
      regions->all[number].block = g_ptr_array_steal_index(path, path->len - 1);
      g_hash_table_insert(regions->numbers, block, GINT_TO_POINTER(number--));
    } else if (!g_hash_table_contains(visited, successor(block, done))) {
      g_ptr_array_add(path, successor(block, done));
    }
  }
  return number + 1;
}

static int around_both(const Regions *regions, int a, int b) {
  while (a && b && a != b)
    a > b ? (a = regions->all[a].parent) : (b = regions->all[b].parent);
  return MAX(a, b);
}

static bool note_jump(Regions *regions, int from, int to) {
  Region *target = &regions->all[to];
  if (from >= to)
    target->loop_end = MAX(target->loop_end, from);
  int before = target->parent;
  target->parent = around_both(regions, before, from);
  return target->parent != before;
}

static void find_loop_starts(Region *all, int first, int last) {
  for (int number = first, start = 0; number <= last; number++) {
    while (start && all[start].loop_end < number)
      start = start > first ? all[start - 1].loop_start : 0;
    all[number].loop_start = start = all[number].loop_end ? number : start;
  }
}

static void rank_regions(Region *all, int first, int last) {
  for (int number = last; number >= first; number--) {
    all[number].rank = 1 + all[all[number].parent].size; // among its parent's, so far
    all[all[number].parent].size += ++all[number].size;
  }
  for (int number = first; number <= last; number++)
    all[number].rank += all[all[number].parent].rank;
}

// Where longjmp or a computed goto leads, no instruction can be put on the way.
static bool has_hidden_jumps(Value function) {
  EACH_INSTRUCTION (in, function) {
    Value callee = LLVMIsACallInst(in) ? LLVMIsAFunction(LLVMGetCalledValue(in)) : NULL;
    if (LLVMIsAIndirectBrInst(in) || (callee && has_attribute(callee, "returns_twice")))
      return true;
  }
  return false;
}

Regions *regions_new(Value function) {
  int last = (int)LLVMCountBasicBlocks(function);
  Regions *regions = g_new(Regions, 1);
  *regions =
      (Regions){g_hash_table_new(NULL, NULL), g_new0(Region, last + 1), has_hidden_jumps(function)};
  int first = number_blocks(regions, function, last);
  for (bool changes = true; changes;) {
    changes = false;
    for (int from = first; from <= last; from++)
      for (unsigned i = 0; i < successors_of(regions->all[from].block); i++)
        changes |= note_jump(regions, from,
                             region_number(regions, successor(regions->all[from].block, i)));
  }
  find_loop_starts(regions->all, first, last);
  rank_regions(regions->all, first, last);
  return regions;
}

void regions_free(Regions *regions) {
  g_hash_table_unref(regions->numbers);
  g_free(regions->all);
  g_free(regions);
}

bool region_contains(const Regions *regions, Block start, Block block) {
  const Region *outer = &regions->all[region_number(regions, start)],
               *inner = &regions->all[region_number(regions, block)];
  return outer->block && inner->block && inner->rank >= outer->rank &&
         inner->rank < outer->rank + outer->size;
}

Block region_around(const Regions *regions, Block start) {
  return regions->all[regions->all[region_number(regions, start)].parent].block;
}

static int around_use(const Regions *regions, int number, Value user, Value value) {
  number = around_both(regions, number, region_number(regions, LLVMGetInstructionParent(user)));
  for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
    if (LLVMGetIncomingValue(user, i) == value)
      number = around_both(regions, number, region_number(regions, LLVMGetIncomingBlock(user, i)));
  return number;
}

Block region_of_uses(const Regions *regions, Block outer, const GPtrArray *values, Value ignored) {
  int number = 0, limit = region_number(regions, outer);
  for (guint i = 0; i < values->len; i++)
    EACH_USE (use, values->pdata[i])
      if (LLVMGetUser(use) != ignored)
        number = around_use(regions, number, LLVMGetUser(use), values->pdata[i]);
  if (regions->has_hidden_jumps || !limit ||
      !region_contains(regions, outer, regions->all[number].block))
    return outer;
  while (regions->all[number].loop_start > limit)
    number = regions->all[number].parent;
  return regions->all[number].block;
}

static void rename_way_in(Editor *editor, Value phi, Block before, Block now) {
  edit_before(editor, phi);
  Value renamed = LLVMBuildPhi(editor->builder, LLVMTypeOf(phi), "");
  bool is_renamed = false;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    Block from = LLVMGetIncomingBlock(phi, i);
    if (from != before || !is_renamed)
      LLVMAddIncoming(renamed, (Value[]){LLVMGetIncomingValue(phi, i)},
                      from == before ? &now : &from, 1);
    is_renamed |= from == before;
  }
  edit_replace(phi, renamed);
}

// The new block counts as a part of `from`.
static Value split_way(Regions *regions, Editor *editor, Block from, Block to) {
  Value last = LLVMGetBasicBlockTerminator(from);
  Block way = LLVMInsertBasicBlockInContext(editor->context, to, "");
  g_hash_table_insert(regions->numbers, way, GINT_TO_POINTER(region_number(regions, from)));
  for (unsigned i = 0; i < successors_of(from); i++)
    if (successor(from, i) == to)
      LLVMSetSuccessor(last, i, way);
  EACH_IN (Value, in, LLVMIsAPHINode(LLVMGetFirstInstruction(to)), LLVMGetNextInstruction)
    if (LLVMIsAPHINode(in))
      rename_way_in(editor, in, from, way);
  edit_before(editor, last);
  LLVMPositionBuilderAtEnd(editor->builder, way);
  return LLVMBuildBr(editor->builder, to);
}

GPtrArray *region_exits(Regions *regions, Editor *editor, Block start) {
  g_autoptr(GPtrArray) blocks = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(blocks, start);
  g_hash_table_add(seen, start);
  for (guint i = 0; i < blocks->len; i++)
    for (unsigned k = 0; k < successors_of(blocks->pdata[i]); k++) {
      Block next = successor(blocks->pdata[i], k);
      if (region_contains(regions, start, next) && g_hash_table_add(seen, next))
        g_ptr_array_add(blocks, next);
    }
  GPtrArray *exits = g_ptr_array_new();
  for (guint i = 0; i < blocks->len; i++) {
    Block block = blocks->pdata[i];
    Value last = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(last))
      g_ptr_array_add(exits, last);
    for (unsigned k = 0; k < successors_of(block); k++)
      if (!region_contains(regions, start, successor(block, k)))
        g_ptr_array_add(exits, successors_of(block) == 1
                                   ? last
                                   : split_way(regions, editor, block, successor(block, k)));
  }
  return exits;
}

Value region_beginning(Block start) {
  Value first = LLVMGetFirstInstruction(start);
  while (LLVMIsAPHINode(first))
    first = LLVMGetNextInstruction(first);
  return first;
}

void region_begin_with(Editor *editor, Block start, Value in) {
  LLVMInstructionRemoveFromParent(in);
  LLVMPositionBuilderBefore(editor->builder, region_beginning(start));
  LLVMSetCurrentDebugLocation2(editor->builder, NULL);
  LLVMInsertIntoBuilder(editor->builder, in);
}
