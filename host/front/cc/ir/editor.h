// A module that is being changed.
#pragma once

#include "front/cc/ir/llvm.h"
#include "front/cc/ir/traits.h"

typedef struct {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  LLVMBuilderRef builder;
  Type word, pointer, nothing;
  LLVMDIBuilderRef notes;
  Traits traits;
  unsigned own_notes;   // so far
  GHashTable *paddings; // whether a structure ends in padding, for those that were asked about
} Editor;

Editor editor_of(LLVMModuleRef module);
void editor_clear(Editor *editor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Editor, editor_clear)

// New instructions go before this one, and get its source line.
void edit_before(Editor *editor, Value instruction);
// They go where an instruction's or a parameter's value is first there.
void edit_after(Editor *editor, Value value);
// They get the line of the first instruction, from this one on, that has one.
void edit_at_first_line(Editor *editor, Value from);
// Adds a local at the start of the function, and goes on after it with no line.
Value edit_local(Editor *editor, Value function, Type type);
void edit_replace(Value instruction, Value with);
Value edit_offset(Editor *editor, Value pointer, Value bytes);
unsigned metadata_kind(const Editor *editor, const char *name);
// Marks are metadata, which LLVM may drop when it changes the instruction.
void edit_mark(const Editor *editor, Value instruction, const char *name);
bool is_marked(const Editor *editor, Value instruction, const char *name);

// Calls a function that does not call back, declaring it if need be.
Value edit_call(Editor *editor, const char *name, Type result, int count, Value *arguments);

// No access moves across it, and it counts as a use of the operands.
Value edit_barrier(const Editor *editor, unsigned count, Value *operands);

// Values of LLVM's `memory` attribute. A call that touches hidden memory is never dropped.
typedef enum { TOUCHES_NOTHING = 0, TOUCHES_HIDDEN_MEMORY = 3 << 2 } Touches;

// Calls a function of the compiler's own, which is no obstacle to the accesses around it.
Value edit_inert_call(Editor *editor, const char *name, Type result, int count, Value *arguments,
                      Touches touches);

static inline Value word_constant(const Editor *editor, int64_t value) {
  return LLVMConstInt(editor->word, value, true);
}
