#include "front/cc/link/names.h"

#include "front/cc/ir/editor.h"
#include "front/cc/link/symbols.h"

// The C API cannot delete an alias, but the optimiser drops one that is local and unused.
static void replace_aliases(Editor *editor) {
  for (Value alias = LLVMGetFirstGlobalAlias(editor->module); alias;
       alias = LLVMGetNextGlobalAlias(alias)) {
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
    LLVMSetLinkage(alias, LLVMInternalLinkage);
  }
}

static void make_weak_null(Editor *editor, GHashTable *foreign, GHashTable *wanted) {
  g_autoptr(GPtrArray) symbols = symbols_of(editor->module);
  for (guint i = 0; i < symbols->len; i++) {
    Value symbol = symbols->pdata[i];
    if (LLVMGetLinkage(symbol) != LLVMExternalWeakLinkage)
      continue;
    if (g_hash_table_contains(foreign, name_of(symbol)) ||
        g_hash_table_contains(wanted, name_of(symbol)) || device_name_of(symbol))
      LLVMSetLinkage(symbol, LLVMExternalLinkage);
    else
      symbol_replace(symbol, LLVMConstNull(editor->pointer));
  }
}

// With no declaration at all, C takes the result for an int.
static void supply_alloca(Editor *editor) {
  Value declared = LLVMGetNamedFunction(editor->module, "alloca");
  if (!declared || !LLVMIsDeclaration(declared))
    return;
  LLVMBuilderRef builder = editor->builder;
  EACH_USE (use, declared) {
    Value call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMGetNumArgOperands(call) != 1 ||
        kind_of(operand_of(call, 0)) != LLVMIntegerTypeKind)
      continue;
    edit_before(editor, call);
    Value bytes = LLVMBuildIntCast2(builder, operand_of(call, 0), editor->word, false, "");
    Value block = LLVMBuildArrayAlloca(builder, LLVMInt8TypeInContext(editor->context), bytes, "");
    LLVMSetAlignment(block, 4);
    edit_replace(call, kind_of(call) == LLVMIntegerTypeKind
                           ? LLVMBuildPtrToInt(builder, block, LLVMTypeOf(call), "")
                           : block);
  }
}

// A context never changes its copy, so the address is a constant like any other.
static void name_own_variables(Editor *editor) {
  EACH_FUNCTION (function, editor->module)
    if (g_str_has_prefix(name_of(function), "llvm.threadlocal.address"))
      EACH_USE (use, function)
        edit_replace(LLVMGetUser(use), operand_of(LLVMGetUser(use), 0));
  Value error_number = LLVMGetNamedGlobal(editor->module, "errno");
  if (error_number) // old sources declare it themselves, as a plain int
    LLVMSetThreadLocal(error_number, true);
}

void names_settle(LLVMModuleRef module, GHashTable *foreign, GHashTable *wanted) {
  g_auto(Editor) editor = editor_of(module);
  replace_aliases(&editor);
  make_weak_null(&editor, foreign, wanted);
  supply_alloca(&editor);
  name_own_variables(&editor);
}
