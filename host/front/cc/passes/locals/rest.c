// The locals that remain after LLVM's passes, none of which is used after its block.
#include "front/cc/passes/locals/locals.h"

#include "front/cc/ir/call_graph.h"
#include "front/cc/passes/locals/arguments.h"
#include "front/cc/passes/locals/escape.h"
#include "front/cc/passes/locals/regions.h"
#include "front/cc/passes/locals/reserves.h"

// A function that cannot call itself may keep small locals for good, as globals. A handler or a
// thread starts from a pointer, and so has its own copies of those that it can reach.
enum { SMALL_LOCAL = 256, STATIC_BYTES = 3072, STATIC_OBJECTS = 48 };
// Each thread has its own copies.
enum { THREADS_STATIC_BYTES = 256, THREADS_STATIC_OBJECTS = 4 };
// What the small ones leave is for some larger ones, and for pools.
enum { LARGEST_STATIC = 1024, KEPT_FOR_POOLS = 1024, POOLED_BYTES = 2048, POOLED_OBJECTS = 32 };

typedef struct {
  Editor *editor;
  const GPtrArray *pointed;
  const CallGraph *calls;
  int64_t bytes_left, objects_left;
  GPtrArray *pooled; // of Made
} Placer;

// The region in which a local must have its bytes from `outer` on.
static LLVMBasicBlockRef region_of_local(const Editor *editor, const GPtrArray *pointed,
                                         const Regions *regions, Value local,
                                         LLVMBasicBlockRef outer, Value ignored) {
  g_autoptr(GPtrArray) pointers = pointers_into(editor, pointed, local);
  return pointers ? region_of_uses(regions, outer, pointers, ignored) : outer;
}

static bool is_zeroing(const Editor *editor, Value in) {
  return g_str_has_prefix(called_name(in), "llvm.memset") && !is_volatile(in) &&
         LLVMIsAAllocaInst(operand_of(in, 0)) && LLVMIsNull(operand_of(in, 1)) &&
         operand_of(in, 2) == word_constant(editor, object_size(editor->layout, operand_of(in, 0)));
}

void locals_delay_zeros(Editor *editor) {
  g_autoptr(GPtrArray) pointed = escape_find_pointed(editor);
  EACH_FUNCTION (function, editor->module) {
    g_autoptr(GPtrArray) zeroings = g_ptr_array_new();
    EACH_INSTRUCTION (in, function)
      if (is_zeroing(editor, in) && !has_attribute(function, "optnone"))
        g_ptr_array_add(zeroings, in);
    g_autoptr(Regions) regions = zeroings->len ? regions_new(function) : NULL;
    for (guint i = 0; i < zeroings->len; i++) {
      Value in = zeroings->pdata[i];
      LLVMBasicBlockRef block = LLVMGetInstructionParent(in);
      LLVMBasicBlockRef start =
          region_of_local(editor, pointed, regions, operand_of(in, 0), block, in);
      if (start != block)
        region_begin_with(editor, start, in);
    }
  }
}

static void make_static(Placer *p, Value local, int64_t size) {
  Value global = static_bytes(p->editor, *name_of(local) ? name_of(local) : "local", size,
                              MAX(LLVMGetAlignment(local), 4));
  LLVMSetThreadLocal(global, call_graph_starts_anywhere(p->calls, function_of(local)));
  edit_replace(local, global);
  p->bytes_left -= size;
  p->objects_left--;
}

// A trap that is caught would not give back what it took, and each thread would need its own.
static bool may_use_reserve(const Editor *editor, Value local) {
  int64_t size = object_size(editor->layout, local);
  return !editor->traits.recovers && !editor->traits.has_threads && size && size <= SMALL_LOCAL &&
         LLVMGetAlignment(local) <= 4;
}

static bool may_use_pool(const Placer *p, Value local) {
  Value function = function_of(local);
  Traits traits = p->editor->traits;
  return may_use_reserve(p->editor, local) && call_graph_reenters(p->calls, function) &&
         !traits.for_size && !has_attribute(function, "optnone") &&
         !(traits.has_handlers && call_graph_starts_anywhere(p->calls, function));
}

static Made *make_for_region(Editor *editor, Regions *regions, Value local,
                             LLVMBasicBlockRef start) {
  g_autoptr(GPtrArray) exits = region_exits(regions, editor, start);
  edit_before(editor, region_beginning(start));
  edit_at_first_line(editor, region_beginning(start));
  return object_for_local(editor, local, exits);
}

typedef struct {
  Value local;
  LLVMBasicBlockRef start;
  int number;
} Need;

static int inner_first(const void *a, const void *b) {
  return ((const Need *)b)->number - ((const Need *)a)->number;
}

// Objects are released last in, first out. So these come before any that the function has already.
static void place_objects(Placer *p, Value function, Regions *regions, const GPtrArray *locals) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  bool may_wait = !has_attribute(function, "optnone");
  EACH_INSTRUCTION (in, function)
    may_wait &= !adds_to_objects(in);
  g_autoptr(GArray) needs = g_array_new(false, false, sizeof(Need));
  for (guint i = 0; i < locals->len; i++) {
    Value local = locals->pdata[i];
    LLVMBasicBlockRef start =
        may_wait ? region_of_local(p->editor, p->pointed, regions, local, entry, NULL) : entry;
    g_array_append_vals(needs, &(Need){local, start, region_number(regions, start)}, 1);
  }
  g_array_sort(needs, inner_first);
  for (guint i = 0; i < needs->len; i++) {
    Need need = g_array_index(needs, Need, i);
    bool is_pooled = may_use_pool(p, need.local);
    Made *made = make_for_region(p->editor, regions, need.local, need.start);
    is_pooled ? g_ptr_array_add(p->pooled, made) : made_free(made);
  }
}

static int64_t rounded_size(const Editor *editor, Value local) {
  return (object_size(editor->layout, local) + 3) & ~3;
}

// They become one local first.
static void place_in_arena(Editor *editor, Value function, Regions *regions,
                           const GPtrArray *locals) {
  int64_t bytes = 0;
  for (guint i = 0; i < locals->len; i++)
    bytes += rounded_size(editor, locals->pdata[i]);
  Value all = edit_local(editor, function, LLVMArrayType(editor->word, bytes / 4));
  Made *made = make_for_region(editor, regions, all, LLVMGetEntryBasicBlock(function));
  for (guint i = 0; i < locals->len; i++) {
    bytes -= rounded_size(editor, locals->pdata[i]);
    edit_after(editor, made->object);
    edit_replace(locals->pdata[i], edit_offset(editor, made->object, word_constant(editor, bytes)));
  }
  reserve_from_arena(editor, made);
  made_free(made);
}

static GPtrArray *find_outside_frame(const Editor *editor, Value function) {
  GPtrArray *locals = g_ptr_array_new();
  int64_t frame_bytes = 0;
  EACH_INSTRUCTION (in, function) {
    int64_t size = object_size(editor->layout, in);
    if (size >= 0 && frame_bytes + size <= FRAME_LOCALS &&
        is_used_plainly(editor->layout, in, size))
      frame_bytes += size;
    else if (size >= 0)
      g_ptr_array_add(locals, in);
  }
  return locals;
}

static void place_statics(Placer *p, int64_t largest, int64_t bytes_kept) {
  EACH_FUNCTION (function, p->editor->module) {
    g_autoptr(GPtrArray) locals = find_outside_frame(p->editor, function);
    for (guint i = 0; i < locals->len; i++) {
      Value local = locals->pdata[i];
      int64_t size = object_size(p->editor->layout, local);
      if (size <= MIN(largest, p->bytes_left - bytes_kept) && p->objects_left > 0 &&
          LLVMGetAlignment(local) <= SMALL_LOCAL &&
          (arguments_are_brief(p->editor, local) || !call_graph_reenters(p->calls, function)))
        make_static(p, local, size);
    }
  }
}

static void place_others(Placer *p, Value function) {
  Editor *editor = p->editor;
  g_autoptr(GPtrArray) locals = find_outside_frame(editor, function);
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  g_autoptr(GPtrArray) proved = g_ptr_array_new();
  for (guint i = 0; i < locals->len; i++) {
    Value local = locals->pdata[i];
    bool is_proved =
        may_use_reserve(editor, local) && reach_of(editor, p->pointed, local) == REACH_PROVED;
    g_ptr_array_add(is_proved ? proved : objects, local);
  }
  g_autoptr(Regions) regions = objects->len || proved->len ? regions_new(function) : NULL;
  if (objects->len)
    place_objects(p, function, regions, objects);
  if (proved->len)
    place_in_arena(editor, function, regions, proved);
}

void locals_place_rest(Editor *editor) {
  g_autoptr(GPtrArray) pointed = escape_find_pointed(editor);
  g_autoptr(CallGraph) calls = call_graph_new(editor->module);
  g_autoptr(GPtrArray) pooled = g_ptr_array_new_with_free_func(made_free);
  bool has_threads = editor->traits.has_threads;
  Placer placer = {editor,
                   pointed,
                   calls,
                   has_threads ? THREADS_STATIC_BYTES : STATIC_BYTES,
                   has_threads ? THREADS_STATIC_OBJECTS : STATIC_OBJECTS,
                   pooled};
  place_statics(&placer, SMALL_LOCAL, 0);
  place_statics(&placer, LARGEST_STATIC, KEPT_FOR_POOLS);
  EACH_FUNCTION (function, editor->module)
    place_others(&placer, function);
  reserve_from_pools(editor, pooled, MIN(placer.bytes_left, POOLED_BYTES),
                     MIN(placer.objects_left, POOLED_OBJECTS));
  EACH_FUNCTION (function, editor->module)
    objects_join_releases(editor, function);
}
