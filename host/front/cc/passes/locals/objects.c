#include "front/cc/passes/locals/objects.h"

#include "front/cc/ir/services.h"
#include "front/cc/passes/checks/guard.h"
#include "front/cc/passes/checks/zeros.h"
#include "program/heap.h"

#define RELEASE "__osecpu_release"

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

// LLVM must not be told that the object is new: it would then know that no release touches it.
Value object_make(Editor *editor, Value bytes, unsigned alignment) {
  if (alignment > BLOCK_ALIGNMENT)
    return edit_call(editor, "__osecpu_local_aligned", editor->pointer, 2,
                     (Value[]){bytes, word_constant(editor, alignment)});
  return edit_call(editor, "__osecpu_local", editor->pointer, 1, &bytes);
}

Made *object_for_local(Editor *editor, Value local, const GPtrArray *ends) {
  Made made = {object_make(editor, bytes_of(editor, local), LLVMGetAlignment(local)),
               g_ptr_array_new(), .size = object_size(editor->layout, local)};
  for (guint i = 0; ends && i < ends->len; i++) {
    edit_before(editor, ends->pdata[i]);
    g_ptr_array_add(made.releases, objects_release(editor, word_constant(editor, -1)));
  }
  EACH_USE (use, local)
    if (guard_is_hiding(LLVMGetUser(use)))
      edit_replace(LLVMGetUser(use), made.object);
  edit_replace(local, made.object);
  made.needs_zeros = zeros_spare(editor, made.object, made.size);
  return g_memdup2(&made, sizeof made);
}

void made_free(void *made) {
  g_ptr_array_unref(((Made *)made)->releases);
  g_free(made);
}

Value objects_mark(Editor *editor) {
  return edit_call(editor, "__osecpu_mark", editor->word, 0, NULL);
}

Value objects_release(Editor *editor, Value mark) {
  return edit_call(editor, RELEASE, editor->nothing, 1, &mark);
}

bool adds_to_objects(Value in) {
  return is_call_of(in, SERVICE_LOCAL) || is_call_of(in, SERVICE_LOCAL_ALIGNED) ||
         is_call_of(in, SERVICE_LEND) || is_call_of(in, SERVICE_MARK);
}

Value static_object(const Editor *editor, const char *name, Value contents, unsigned alignment) {
  Value global = LLVMAddGlobal(editor->module, LLVMTypeOf(contents), name);
  LLVMSetInitializer(global, contents);
  LLVMSetLinkage(global, LLVMInternalLinkage);
  LLVMSetAlignment(global, alignment);
  return global;
}

Value static_bytes(const Editor *editor, const char *name, int64_t size, unsigned alignment) {
  Type type = LLVMArrayType(LLVMInt8TypeInContext(editor->context), size);
  return static_object(editor, name, LLVMConstNull(type), alignment);
}

static int64_t count_released(Value in) {
  Value count =
      in && g_str_equal(called_name(in), RELEASE) ? LLVMIsAConstantInt(operand_of(in, 0)) : NULL;
  return count ? MAX(-constant_of(count), 0) : 0;
}

void objects_join_releases(Editor *editor, Value function) {
  EACH_INSTRUCTION (in, function) {
    Value next = LLVMGetNextInstruction(in);
    if (count_released(in) && count_released(next)) {
      LLVMSetOperand(next, 0, word_constant(editor, -count_released(in) - count_released(next)));
      LLVMInstructionEraseFromParent(in);
    }
  }
}
