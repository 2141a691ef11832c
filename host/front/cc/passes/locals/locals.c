#include "front/cc/passes/locals/locals.h"

#include "front/cc/passes/locals/arguments.h"
#include "front/cc/passes/locals/blocks.h"
#include "front/cc/passes/locals/delay.h"
#include "front/cc/passes/locals/escape.h"
#include "front/cc/passes/locals/objects.h"

// clang would like 8 bytes for a double, and 16 for alloca().
static bool is_aligned_by_request(const Editor *editor, Value local) {
  Type type = LLVMGetAllocatedType(local);
  bool is_alloca = type == LLVMInt8TypeInContext(editor->context) &&
                   operand_of(local, 0) != word_constant(editor, 1);
  return LLVMGetAlignment(local) >
         (is_alloca ? 16 : MAX(LLVMPreferredAlignmentOfType(editor->layout, type), 4));
}

static void make_object_in_place(Editor *editor, Value local) {
  edit_before(editor, local);
  edit_at_first_line(editor, local);
  made_free(object_for_local(editor, local, NULL));
}

static Made *make_object_for_block(Editor *editor, Value local, GPtrArray *markers) {
  Value start = g_ptr_array_steal_index(markers, 0);
  edit_before(editor, start);
  edit_at_first_line(editor, start);
  Made *made = object_for_local(editor, local, markers);
  LLVMInstructionEraseFromParent(start);
  for (guint i = 0; i < markers->len; i++)
    LLVMInstructionEraseFromParent(markers->pdata[i]);
  return made;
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
  g_autoptr(GPtrArray) in_blocks = g_ptr_array_new_with_free_func(made_free);
  for (guint i = 0; i < escaping->len; i++) {
    g_autoptr(GPtrArray) markers = block_markers(escaping->pdata[i]);
    count += !markers->len;
    if (markers->len)
      g_ptr_array_add(in_blocks, make_object_for_block(editor, escaping->pdata[i], markers));
    else
      make_object_in_place(editor, escaping->pdata[i]);
  }
  EACH_INSTRUCTION (in, function)
    if (is_lifetime_marker(in))
      LLVMInstructionEraseFromParent(in);
  if (in_blocks->len && !varies && !has_attribute(function, "optnone")) {
    g_autoptr(Regions) regions = regions_new(function);
    for (guint i = in_blocks->len; i--;)
      object_delay(editor, regions, in_blocks->pdata[i]);
  }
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
