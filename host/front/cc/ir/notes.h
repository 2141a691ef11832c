// Notes are LLVM's debug intrinsics. They bind a variable to a value or to its memory, are no uses
// of either, and must never change what a pass does.
#pragma once

#include "front/cc/ir/editor.h"
#include <llvm-c/DebugInfo.h>

// Two kinds of note are ours, and are told by their variables' names.
#define NOTE_OF_BODY "{"  // the prologue ends here
#define NOTE_OF_STORE "=" // and a variable's name: it was put straight after a store to that

enum { NOTE_VALUE, NOTE_VARIABLE, NOTE_EXPRESSION };

static inline bool is_note(Value in) {
  return LLVMIsADbgInfoIntrinsic(in);
}

static inline bool is_declaration(Value in) {
  return LLVMIsADbgDeclareInst(in);
}

static inline LLVMMetadataKind metadata_kind_of(Value node) {
  return LLVMGetMetadataKind(LLVMValueAsMetadata(node));
}

// NULL if the note has lost its value.
Value noted_value(Value note);
void note_set_value(Value note, Value value);

// The note that declares this address to be a variable's, or NULL.
Value declaration_of(Value address);

// Adds a note at the editor's place. `value` may be NULL.
void note_add(Editor *editor, Value value, Value variable);

// Of a DILocalVariable or a DIGlobalVariable; "" if it has none.
char *variable_name(Value variable);

// The DIGlobalVariableExpressions of a global, as Values.
GPtrArray *descriptions_of(Value global);

// The C API gives many fields of metadata only as text. This is what follows `key`, up to the next
// comma or bracket, or "". It is slow on a node that an instruction uses, expressions apart.
char *metadata_field(Value node, const char *key);

// Whether a DICompileUnit, or that of a DISubprogram, was compiled with -g.
bool lists_variables(Value node);

// What a DIExpression does, if it is no more than this.
typedef struct {
  bool is_understood, is_indirect;
  int offset, size; // of the part of the variable, in bytes; the size is 0 for the whole
} Expression;

Expression expression_of(Value expression);

// Notes do not count.
int instructions_of(LLVMModuleRef module);
