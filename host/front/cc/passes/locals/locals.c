#include "front/cc/passes/locals/locals.h"

#include "front/cc/ir/call_graph.h"
#include "front/cc/passes/checks/guard.h"
#include "front/cc/passes/checks/zeros.h"
#include "front/cc/passes/locals/arena.h"
#include "front/cc/passes/locals/arguments.h"
#include "front/cc/passes/locals/blocks.h"
#include "front/cc/passes/locals/escape.h"
#include "front/cc/passes/locals/objects.h"

#include <llvm-c/DebugInfo.h>

// A function that cannot call itself may keep small locals for good, as globals. A handler or a
// thread starts from a pointer, and so has its own copies of those that it can reach.
enum { FRAME_LOCALS = 512, LARGEST_STATIC = 256, STATIC_BYTES = 3072, STATIC_OBJECTS = 48 };
// Each thread has its own copies.
enum { THREADS_STATIC_BYTES = 256, THREADS_STATIC_OBJECTS = 4 };

// A size that wraps would make a small object; the largest makes none.
static Value bytes_of(Editor *editor, Value local) {
  LLVMBuilderRef builder = editor->builder;
  int64_t each = MAX((int64_t)LLVMABISizeOfType(editor->layout, LLVMGetAllocatedType(local)), 1);
  Value count = LLVMBuildIntCast2(builder, operand_of(local, 0), editor->word, false, "");
  Value fits =
      LLVMBuildICmp(builder, LLVMIntULE, count, word_constant(editor, INT32_MAX / each), "");
  return LLVMBuildSelect(builder, fits,
                         LLVMBuildMul(builder, count, word_constant(editor, each), ""),
                         word_constant(editor, INT32_MAX), "");
}

// clang would like 8 bytes for a double, and 16 for alloca().
static bool is_aligned_by_request(const Editor *editor, Value local) {
  Type type = LLVMGetAllocatedType(local);
  bool is_alloca = type == LLVMInt8TypeInContext(editor->context) &&
                   operand_of(local, 0) != word_constant(editor, 1);
  return LLVMGetAlignment(local) >
         (is_alloca ? 16 : MAX(LLVMPreferredAlignmentOfType(editor->layout, type), 4));
}

// Makes it at the editor's place.
static void make_object(Editor *editor, Value local) {
  int64_t size = object_size(editor->layout, local);
  Value object = object_make(editor, bytes_of(editor, local), LLVMGetAlignment(local));
  EACH_USE (use, local)
    if (guard_is_hiding(LLVMGetUser(use)))
      edit_replace(LLVMGetUser(use), object);
  edit_replace(local, object);
  zeros_spare(editor, object, size);
}

static void make_object_in_place(Editor *editor, Value local) {
  edit_before(editor, local);
  edit_at_first_line(editor, local);
  make_object(editor, local);
}

static void make_object_for_block(Editor *editor, Value local, const GPtrArray *markers) {
  for (guint i = 1; i < markers->len; i++) {
    edit_before(editor, markers->pdata[i]);
    objects_release(editor, word_constant(editor, -1));
  }
  edit_before(editor, markers->pdata[0]);
  edit_at_first_line(editor, markers->pdata[0]);
  make_object(editor, local);
  for (guint i = 0; i < markers->len; i++)
    LLVMInstructionEraseFromParent(markers->pdata[i]);
}

static void release_at_returns(Editor *editor, Value function, Value mark) {
  EACH_BLOCK (block, function)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
      edit_before(editor, LLVMGetBasicBlockTerminator(block));
      objects_release(editor, mark);
    }
  objects_join_releases(editor, function);
}

static void replace_stack_call(Editor *editor, Value call, bool saves) {
  edit_before(editor, call);
  if (saves) {
    edit_replace(call,
                 LLVMBuildIntToPtr(editor->builder, objects_mark(editor), editor->pointer, ""));
  } else {
    objects_release(editor,
                    LLVMBuildPtrToInt(editor->builder, operand_of(call, 0), editor->word, ""));
    LLVMInstructionEraseFromParent(call);
  }
}

static void place_escaping(Editor *editor, const GPtrArray *pointed, Value function) {
  g_autoptr(GPtrArray) escaping = g_ptr_array_new();
  bool varies = false;
  EACH_INSTRUCTION (in, function) {
    bool saves = g_str_has_prefix(called_name(in), "llvm.stacksave");
    if (saves || g_str_has_prefix(called_name(in), "llvm.stackrestore")) {
      replace_stack_call(editor, in, saves);
    } else if (LLVMIsAAllocaInst(in)) {
      // clang puts declared locals first; one after a mark is a variable-length array.
      varies |= object_size(editor->layout, in) < 0;
      if (varies || reach_of(editor, pointed, in) == REACH_ESCAPES)
        g_ptr_array_add(escaping, in);
    }
    varies |= saves;
  }
  int count = 0;
  for (guint i = 0; i < escaping->len; i++) {
    g_autoptr(GPtrArray) markers = block_markers(escaping->pdata[i]);
    count += !markers->len;
    if (markers->len)
      make_object_for_block(editor, escaping->pdata[i], markers);
    else
      make_object_in_place(editor, escaping->pdata[i]);
  }
  EACH_INSTRUCTION (in, function)
    if (is_lifetime_marker(in))
      LLVMInstructionEraseFromParent(in);
  objects_join_releases(editor, function);
  if (!count)
    return;
  edit_before(editor, first_instruction(function));
  release_at_returns(editor, function,
                     varies ? objects_mark(editor) : word_constant(editor, -count));
}

void locals_align_to_words(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      if (LLVMIsAAllocaInst(in) && !is_aligned_by_request(editor, in))
        LLVMSetAlignment(in, 4);
}

// SROA never splits what one load reads, even if nothing uses it.
static void read_unions(Editor *editor, Value local, Type type, int64_t offset) {
  LLVMTargetDataRef layout = editor->layout;
  int64_t size = (int64_t)LLVMABISizeOfType(layout, type);
  bool is_structure = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  if (size < 4 || offset % 4 || offset >= FRAME_LOCALS)
    return;
  if (is_union(type) && LLVMABIAlignmentOfType(layout, type) >= 4)
    for (int64_t at = offset; at < MIN(offset + size, FRAME_LOCALS); at += 4)
      LLVMBuildLoad2(editor->builder, editor->word,
                     edit_offset(editor, local, word_constant(editor, at)), "");
  else if (is_structure)
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      read_unions(editor, local, LLVMStructGetTypeAtIndex(type, i),
                  offset + (int64_t)LLVMOffsetOfElement(layout, type, i));
  else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    for (int64_t at = 0; at < MIN(size, FRAME_LOCALS); at += size / LLVMGetArrayLength(type))
      read_unions(editor, local, LLVMGetElementType(type), offset + at);
}

void locals_keep_words_whole(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function) {
      int64_t size = object_size(editor->layout, in);
      if (size > 0 && is_used_plainly(editor->layout, in, size)) {
        edit_before(editor, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(in)));
        read_unions(editor, in, LLVMGetAllocatedType(in), 0);
      }
    }
}

void locals_place_escaping(Editor *editor) {
  g_autoptr(GPtrArray) pointed = escape_find_pointed(editor);
  EACH_FUNCTION (function, editor->module) {
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) &&
        list_escapes(editor, pointed, function))
      arguments_may_be_kept(function);
    place_escaping(editor, pointed, function);
  }
}

static void make_static(Editor *editor, Value local, int64_t size, bool is_own) {
  Type type = LLVMArrayType(LLVMInt8TypeInContext(editor->context), size);
  Value global = LLVMAddGlobal(editor->module, type, *name_of(local) ? name_of(local) : "local");
  LLVMSetInitializer(global, LLVMConstNull(type));
  LLVMSetLinkage(global, LLVMInternalLinkage);
  LLVMSetAlignment(global, MAX(LLVMGetAlignment(local), 4));
  LLVMSetThreadLocal(global, is_own);
  edit_replace(local, global);
}

// Objects are released last in, first out, so these come before any that the function has already.
static void place_in_front(Editor *editor, Value function, Value local) {
  if (first_instruction(function) != local) {
    LLVMInstructionRemoveFromParent(local);
    edit_before(editor, first_instruction(function));
    LLVMInsertIntoBuilder(editor->builder, local);
  }
  make_object_in_place(editor, local);
}

static int64_t rounded_size(const Editor *editor, Value local) {
  return (object_size(editor->layout, local) + 3) & ~3;
}

static void place_in_arena(Editor *editor, Value function, const GPtrArray *locals) {
  int64_t bytes = 0;
  for (guint i = 0; i < locals->len; i++)
    bytes += rounded_size(editor, locals->pdata[i]);
  Value place = arena_take(editor, function, bytes);
  for (guint i = 0; i < locals->len; i++) {
    bytes -= rounded_size(editor, locals->pdata[i]);
    edit_before(editor, LLVMGetNextInstruction(place));
    edit_replace(locals->pdata[i], edit_offset(editor, place, word_constant(editor, bytes)));
  }
}

void locals_place_rest(Editor *editor) {
  g_autoptr(GPtrArray) pointed = escape_find_pointed(editor);
  g_autoptr(CallGraph) calls = call_graph_new(editor->module);
  Traits traits = editor->traits;
  int64_t bytes_left = traits.has_threads ? THREADS_STATIC_BYTES : STATIC_BYTES;
  int64_t objects_left = traits.has_threads ? THREADS_STATIC_OBJECTS : STATIC_OBJECTS;
  // A trap that is caught would not give back what it took, and each thread would need one.
  bool has_arena = !traits.recovers && !traits.has_threads;
  EACH_FUNCTION (function, editor->module) {
    int64_t frame_bytes = 0;
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autoptr(GPtrArray) proved = g_ptr_array_new();
    EACH_INSTRUCTION (in, function) {
      int64_t size = object_size(editor->layout, in);
      if (size < 0)
        continue;
      if (frame_bytes + size <= FRAME_LOCALS && is_used_plainly(editor->layout, in, size)) {
        frame_bytes += size;
      } else if (MAX(size, LLVMGetAlignment(in)) <= LARGEST_STATIC &&
                 (arguments_are_brief(editor, in) || !call_graph_reenters(calls, function)) &&
                 size <= bytes_left && objects_left-- > 0) {
        bytes_left -= size;
        make_static(editor, in, size, call_graph_starts_anywhere(calls, function));
      } else if (has_arena && size && size <= LARGEST_STATIC && LLVMGetAlignment(in) <= 4 &&
                 reach_of(editor, pointed, in) == REACH_PROVED) {
        g_ptr_array_add(proved, in);
      } else {
        g_ptr_array_add(objects, in);
      }
    }
    for (guint i = 0; i < objects->len; i++)
      place_in_front(editor, function, objects->pdata[i]);
    if (objects->len)
      release_at_returns(editor, function, word_constant(editor, -(int64_t)objects->len));
    if (proved->len)
      place_in_arena(editor, function, proved);
  }
}
