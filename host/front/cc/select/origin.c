#include "front/cc/select/origin.h"

#include <llvm-c/DebugInfo.h>

// Operands of a lexical block and of a subprogram.
enum { PARENT_OPERAND = 1, NAME_OPERAND = 2 };

static Origin place_of(Selector *s, LLVMMetadataRef scope, unsigned line) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
  unsigned length;
  const char *text = LLVMDIFileGetFilename(file, &length);
  g_autofree char *name = g_strndup(text, length);
  int index = GPOINTER_TO_INT(g_hash_table_lookup(s->unit->listing->files, name)) - 1;
  if (index < 0) {
    text = LLVMDIFileGetSource(file, &length);
    g_autofree char *source = g_strndup(text, length);
    index = program_add_file(s->unit->listing->program, name, source);
    g_hash_table_insert(s->unit->listing->files, g_steal_pointer(&name),
                        GINT_TO_POINTER(index + 1));
  }
  return (Origin){index, .line = (int)line};
}

static char *function_name(const Selector *s, LLVMMetadataRef scope) {
  Value node = LLVMMetadataAsValue(LLVMGetModuleContext(s->unit->module), scope);
  while (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) != LLVMDISubprogramMetadataKind)
    node = operand_of(node, PARENT_OPERAND);
  unsigned length;
  const char *name = LLVMGetMDString(operand_of(node, NAME_OPERAND), &length);
  return g_strndup(name, length);
}

static int add_scope(Selector *s, Scope scope) {
  return (int)g_array_append_val(s->unit->listing->scopes, scope)->len;
}

static Origin origin_at(Selector *s, LLVMMetadataRef location) {
  LLVMMetadataRef scope = LLVMDILocationGetScope(location),
                  call = LLVMDILocationGetInlinedAt(location);
  Origin origin = place_of(s, scope, LLVMDILocationGetLine(location));
  origin.scope = call ? GPOINTER_TO_INT(g_hash_table_lookup(s->scopes, call)) : s->symbol->scope;
  if (!origin.scope) {
    Origin caller = origin_at(s, call);
    origin.scope =
        add_scope(s, (Scope){caller.scope, .call = caller, .name = function_name(s, scope)});
    g_hash_table_insert(s->scopes, call, GINT_TO_POINTER(origin.scope));
  }
  return origin;
}

void origin_start(Selector *s) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(s->function);
  char *name = subprogram ? function_name(s, subprogram) : g_strdup(name_of(s->function));
  if (subprogram)
    s->graph->origin = place_of(s, subprogram, LLVMDISubprogramGetLine(subprogram));
  s->graph->origin.scope = s->symbol->scope = add_scope(s, (Scope){.name = name});
}

static Value first_with_line(Value in) {
  while (in && (!LLVMGetDebugLocLine(in) || is_note(in) || LLVMIsAPHINode(in)))
    in = LLVMGetNextInstruction(in);
  return in;
}

static LLVMMetadataRef inlined_at(Value in) {
  return LLVMDILocationGetInlinedAt(LLVMInstructionGetDebugLoc(in));
}

// LLVM may give the jump into a loop the line of an inlined loop that lies inside that one.
static bool has_line(Value in) {
  if (!LLVMGetDebugLocLine(in) || is_note(in))
    return false;
  Value next = LLVMIsABranchInst(in) && !LLVMIsConditional(in) && inlined_at(in)
                   ? first_with_line(LLVMGetFirstInstruction(LLVMGetSuccessor(in, 0)))
                   : NULL;
  return !next || inlined_at(next) == inlined_at(in);
}

// What was selected just before a block may belong to any other part of the function.
Value origin_giver(Value in) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(in);
  if (LLVMGetPreviousInstruction(in) || !LLVMGetPreviousBasicBlock(block))
    return has_line(in) ? in : NULL;
  for (; in; in = LLVMGetNextInstruction(in))
    if (has_line(in))
      return in;
  EACH_USE (use, LLVMBasicBlockAsValue(block))
    if (LLVMIsAInstruction(LLVMGetUser(use)) && has_line(LLVMGetUser(use)))
      return LLVMGetUser(use);
  return NULL;
}

void origin_follow(Selector *s, Value instruction) {
  Value giver = origin_giver(instruction);
  s->instruction = instruction;
  if (giver)
    s->graph->origin = origin_at(s, LLVMInstructionGetDebugLoc(giver));
}
