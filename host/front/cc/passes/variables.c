// Prepares a program that has -g for the debugger. At -O0 every variable stays in memory, where the
// debugger can change it, or has a copy there. Optimised code gets only notes, which show where
// LLVM's own would mislead.
#include "front/cc/passes/variables.h"

#include "front/cc/ir/notes.h"
#include "front/cc/ir/services.h"
#include "front/cc/passes/checks/guard.h"

#include <string.h>

#define SHADOW "osecpu.shadow"

enum { DW_OP_DEREF = 6, LONGEST_BYTE_LOOP = 4 };

static unsigned shadow_mark(Value value) {
  return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), SHADOW, strlen(SHADOW));
}

bool variables_is_shadow_store(Value in) {
  return LLVMIsAStoreInst(in) && LLVMGetMetadata(in, shadow_mark(in));
}

bool variables_is_shadow(Value local) {
  return LLVMIsAAllocaInst(local) && LLVMGetMetadata(local, shadow_mark(local));
}

static void mark_shadow(Editor *editor, Value in) {
  LLVMSetMetadata(in, shadow_mark(in), LLVMMDNodeInContext(editor->context, NULL, 0));
}

void variables_forget_value(Value value) {
  EACH_USE (use, value) {
    Value store = LLVMGetUser(use);
    Value note = variables_is_shadow_store(store) ? declaration_of(operand_of(store, 1)) : NULL;
    if (note)
      note_set_value(note, NULL);
    if (variables_is_shadow_store(store))
      LLVMInstructionEraseFromParent(store);
  }
}

// A variable that is not in the source. Each has a line of its own, so that LLVM merges none.
static void add_own_note(Editor *editor, Value place, const char *name) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(place);
  LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
      editor->notes, LLVMDILocationGetScope(location), name, strlen(name), NULL,
      ++editor->own_notes, NULL, false, LLVMDIFlagArtificial, 0);
  LLVMSetCurrentDebugLocation2(editor->builder, location);
  note_add(editor, word_constant(editor, 0), LLVMMetadataAsValue(editor->context, variable));
}

// Whether the local is only loaded and stored whole.
static bool is_scalar(Value local) {
  if (!LLVMIsAAllocaInst(local))
    return false;
  EACH_USE (use, local) {
    Value user = LLVMGetUser(use);
    Value moved = LLVMIsAStoreInst(user) ? operand_of(user, 0) : LLVMIsALoadInst(user);
    if (!moved || moved == local || LLVMGetVolatile(user) ||
        LLVMTypeOf(moved) != LLVMGetAllocatedType(local))
      return false;
  }
  return true;
}

static Value store_shadow(Editor *editor, Value before, Value value, Value shadow) {
  edit_before(editor, before);
  Value store = LLVMBuildStore(editor->builder, value, shadow);
  mark_shadow(editor, store);
  return store;
}

// The local still goes to a register, where the passes that keep pointers can follow it.
static Value add_shadow(Editor *editor, Value note, Value local) {
  Value shadow = edit_local(editor, function_of(local), LLVMGetAllocatedType(local));
  mark_shadow(editor, shadow);
  note_set_value(note, shadow);
  EACH_USE (use, local) {
    Value store = LLVMIsAStoreInst(LLVMGetUser(use));
    if (store)
      store_shadow(editor, store, operand_of(store, 0), shadow);
  }
  return shadow;
}

// The variable is its own shadow.
static Value keep_at_home(Editor *editor, Value local) {
  EACH_USE (use, local)
    if (LLVMIsAStoreInst(LLVMGetUser(use)))
      mark_shadow(editor, LLVMGetUser(use));
  return local;
}

static bool leads_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to, int most_steps) {
  Value last = LLVMGetBasicBlockTerminator(from);
  for (unsigned i = 0; most_steps && LLVMIsABranchInst(last) && i < LLVMGetNumSuccessors(last); i++)
    if (LLVMGetSuccessor(last, i) == to || leads_to(LLVMGetSuccessor(last, i), to, most_steps - 1))
      return true;
  return false;
}

// Whether a value comes straight from memory, or by way of one variable.
static bool is_fetched(Value value, bool may_rest) {
  if (!LLVMIsALoadInst(value) || !is_scalar(operand_of(value, 0)))
    return LLVMIsALoadInst(value);
  EACH_USE (use, operand_of(value, 0))
    if (may_rest && LLVMIsAStoreInst(LLVMGetUser(use)) &&
        is_fetched(operand_of(LLVMGetUser(use), 0), false))
      return true;
  return false;
}

// Whether it may move a pointer in a way that the later passes can follow only in registers: as a
// number, as a loan, or byte by byte in a loop.
static bool needs_following(Value in) {
  if (LLVMIsAPtrToIntInst(in))
    return !has_one_use(in) || opcode_of(LLVMGetUser(LLVMGetFirstUse(in))) != LLVMSub;
  if (!LLVMIsAStoreInst(in))
    return LLVMIsAIntToPtrInst(in) || is_call_of(in, SERVICE_LEND);
  Value value = operand_of(in, 0);
  LLVMBasicBlockRef block = LLVMGetInstructionParent(in);
  return kind_of(value) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 8 &&
         !is_scalar(operand_of(in, 1)) && is_fetched(value, true) &&
         leads_to(block, block, LONGEST_BYTE_LOOP);
}

// Whether it stands for a line such as `break;` or `return 0;`, which would leave no code.
static bool will_vanish(Value in, GHashTable *temporaries) {
  Value before = LLVMGetPreviousInstruction(in);
  if (!LLVMGetDebugLocLine(in))
    return false;
  return LLVMIsAStoreInst(in)
             ? g_hash_table_contains(temporaries, operand_of(in, 1))
             : LLVMIsABranchInst(in) && !LLVMIsConditional(in) &&
                   (!before || LLVMGetDebugLocLine(before) != LLVMGetDebugLocLine(in));
}

// A function's only `return` comes after its locals have ended, at the closing brace. The stop for
// its line belongs before that. This gives the instruction to put that before, or NULL.
static Value first_ending_before(Value in) {
  Value first = NULL;
  for (Value before = LLVMIsAReturnInst(in) ? LLVMGetPreviousInstruction(in) : NULL;
       before && LLVMGetDebugLocLine(before) > LLVMGetDebugLocLine(in);
       before = LLVMGetPreviousInstruction(before))
    first = before;
  return first;
}

static void keep_lines(Editor *editor, Value function) {
  Value slot = NULL;
  g_autoptr(GHashTable) temporaries = g_hash_table_new(NULL, NULL);
  EACH_INSTRUCTION (in, function)
    if (is_scalar(in) && !declaration_of(in))
      g_hash_table_add(temporaries, in);
  EACH_INSTRUCTION (in, function) {
    Value ending = first_ending_before(in);
    if (!ending && !will_vanish(in, temporaries))
      continue;
    slot = slot ? slot : edit_local(editor, function, editor->word);
    Value mark = store_shadow(editor, ending ? ending : in, word_constant(editor, 0), slot);
    LLVMInstructionSetDebugLoc(mark, LLVMInstructionGetDebugLoc(in));
    if (ending)
      LLVMInstructionSetDebugLoc(in, LLVMInstructionGetDebugLoc(ending));
  }
  if (slot)
    guard_hide(editor, slot);
}

static void keep_in_memory(Editor *editor, Value function) {
  bool has_copies = false;
  EACH_INSTRUCTION (in, function)
    has_copies |= needs_following(in);
  keep_lines(editor, function);
  Value top = NULL; // just behind the locals, which may be thousands
  EACH_INSTRUCTION (in, function) {
    Value local = is_declaration(in) ? noted_value(in) : NULL;
    if (!local || object_size(editor->layout, local) < 0)
      continue;
    if (!is_scalar(local)) {
      guard_hide(editor, local);
      continue;
    }
    Value place = has_copies ? add_shadow(editor, in, local) : keep_at_home(editor, local);
    top = top ? guard_hide_before(editor, place, top) : guard_hide(editor, place);
  }
  Value first = first_instruction(function);
  while (first && (is_note(first) || guard_is_hiding(first) || !LLVMGetDebugLocLine(first)))
    first = next_instruction(first);
  if (first) {
    edit_before(editor, first);
    add_own_note(editor, first, NOTE_OF_BODY);
  }
}

static bool is_read_first(LLVMBasicBlockRef block, Value local) {
  for (Value in = LLVMGetFirstInstruction(block); in; in = LLVMGetNextInstruction(in))
    if ((LLVMIsALoadInst(in) && operand_of(in, 0) == local) ||
        (LLVMIsAStoreInst(in) && operand_of(in, 1) == local))
      return LLVMIsALoadInst(in);
  return false;
}

static void mark_live(LLVMBasicBlockRef block, GHashTable *writers, GHashTable *live) {
  if (!g_hash_table_add(live, block))
    return;
  EACH_USE (use, LLVMBasicBlockAsValue(block)) {
    Value jump = LLVMIsAInstruction(LLVMGetUser(use));
    if (jump && !g_hash_table_contains(writers, LLVMGetInstructionParent(jump)))
      mark_live(LLVMGetInstructionParent(jump), writers, live);
  }
}

// With no `live`, it is taken to be dead at every join, and to be written between them.
static void end_at_joins(Editor *editor, Value note, LLVMBasicBlockRef from, GHashTable *live,
                         GHashTable *seen) {
  Value last = LLVMGetBasicBlockTerminator(from);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(last, i);
    if (!g_hash_table_add(seen, block))
      continue;
    bool ends =
        !has_one_use(LLVMBasicBlockAsValue(block)) && !(live && g_hash_table_contains(live, block));
    Value first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
      first = LLVMGetNextInstruction(first);
    if (ends) {
      LLVMPositionBuilderBefore(editor->builder, first);
      LLVMSetCurrentDebugLocation2(editor->builder, LLVMInstructionGetDebugLoc(note));
      note_add(editor, NULL, operand_of(note, NOTE_VARIABLE));
    }
    if (!ends || !live)
      end_at_joins(editor, note, block, live, seen);
  }
}

// LLVM drops the note of a dead assignment along with its block, and the older value would seem to
// last. So a variable's value ends wherever paths join and nothing will read it.
static void end_dead_values(Editor *editor, Value note, Value local) {
  g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  if (!is_scalar(local)) {
    end_at_joins(editor, note, LLVMGetInstructionParent(note), NULL, seen);
    return;
  }
  EACH_USE (use, local)
    if (LLVMIsAStoreInst(LLVMGetUser(use)))
      g_hash_table_add(writers, LLVMGetInstructionParent(LLVMGetUser(use)));
  if (g_hash_table_size(writers) < 2)
    return;
  EACH_USE (use, local) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(LLVMGetUser(use));
    if (!g_hash_table_contains(live, block) && is_read_first(block, local))
      mark_live(block, writers, live);
  }
  EACH_USE (use, local)
    if (LLVMIsAStoreInst(LLVMGetUser(use)))
      end_at_joins(editor, note, LLVMGetInstructionParent(LLVMGetUser(use)), live, seen);
}

void variables_prepare(Editor *editor) {
  EACH_FUNCTION (function, editor->module) {
    if (!LLVMGetSubprogram(function) ||
        !lists_variables(LLVMMetadataAsValue(editor->context, LLVMGetSubprogram(function))))
      continue;
    if (has_attribute(function, "optnone"))
      keep_in_memory(editor, function);
    else
      EACH_INSTRUCTION (in, function)
        if (is_declaration(in) && noted_value(in))
          end_dead_values(editor, in, noted_value(in));
  }
}

// The variable that an address is in, or NULL.
static Value variable_at(const Editor *editor, Value address) {
  Value object = strip_offsets(editor->layout, address, &(int64_t){0});
  if (LLVMIsAGlobalVariable(object)) {
    g_autoptr(GPtrArray) descriptions = descriptions_of(object);
    return descriptions->len ? operand_of(descriptions->pdata[0], 0) : NULL;
  }
  Value note = declaration_of(object);
  return note ? operand_of(note, NOTE_VARIABLE) : NULL;
}

// LLVM leaves a note where it is, so one that has lost its store shows that the store has moved.
void variables_note_stores(Editor *editor) {
  unsigned mark = metadata_kind(editor, "osecpu.noted");
  EACH_FUNCTION (function, editor->module) {
    if (has_attribute(function, "optnone") || !LLVMGetSubprogram(function))
      continue;
    EACH_INSTRUCTION (in, function) {
      bool stores = LLVMIsAStoreInst(in) && !LLVMGetVolatile(in);
      if ((!stores && !is_memory_intrinsic(in)) || !LLVMGetDebugLocLine(in) ||
          LLVMGetMetadata(in, mark))
        continue;
      Value variable = variable_at(editor, operand_of(in, stores));
      if (!variable)
        continue;
      g_autofree char *own = variable_name(variable);
      g_autofree char *name = g_strconcat(NOTE_OF_STORE, own, NULL);
      LLVMSetMetadata(in, mark, LLVMMDNodeInContext(editor->context, NULL, 0));
      edit_before(editor, LLVMGetNextInstruction(in));
      add_own_note(editor, in, name);
    }
  }
}

static bool is_used_unoptimised(Value value) {
  EACH_USE (use, value) {
    Value user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user) ? has_attribute(function_of(user), "optnone")
                                 : !LLVMIsAGlobalValue(user) && is_used_unoptimised(user))
      return true;
  }
  return false;
}

GPtrArray *variables_hold_globals(Editor *editor) {
  GPtrArray *held = g_ptr_array_new();
  EACH_GLOBAL (global, editor->module)
    if (LLVMGetLinkage(global) == LLVMInternalLinkage && variable_at(editor, global) &&
        is_used_unoptimised(global)) {
      LLVMSetLinkage(global, LLVMExternalLinkage);
      g_ptr_array_add(held, global);
    }
  return held;
}

void variables_release_globals(GPtrArray *held) {
  for (guint i = 0; i < held->len; i++)
    LLVMSetLinkage(held->pdata[i], LLVMInternalLinkage);
}

static void keep_address(Editor *editor, Value note, Value address) {
  Value function = function_of(note), slot = edit_local(editor, function, editor->pointer);
  Value after = LLVMGetNextInstruction(LLVMIsAInstruction(address) ? address : slot);
  while (LLVMIsAPHINode(after))
    after = LLVMGetNextInstruction(after);
  edit_before(editor, after);
  LLVMSetCurrentDebugLocation2(editor->builder, NULL);
  LLVMBuildStore(editor->builder, address, slot);
  note_set_value(note, slot);
  LLVMMetadataRef deref =
      LLVMDIBuilderCreateExpression(editor->notes, (uint64_t[]){DW_OP_DEREF}, 1);
  LLVMSetOperand(note, NOTE_EXPRESSION, LLVMMetadataAsValue(editor->context, deref));
}

void variables_keep_addresses(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function) {
      Value address = is_declaration(in) ? noted_value(in) : NULL;
      if (address && !LLVMIsAAllocaInst(address) && !LLVMIsAConstant(address) &&
          has_attribute(function, "optnone") &&
          !expression_of(operand_of(in, NOTE_EXPRESSION)).is_indirect)
        keep_address(editor, in, address);
    }
}
