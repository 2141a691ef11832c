#include "front/cc/link/lifetimes.h"

#include "front/cc/ir/editor.h"
#include "front/cc/link/imports.h"
#include "front/cc/link/rights.h"
#include "front/cc/link/sharing.h"
#include <string.h>

#define CONSTRUCTORS "__run_constructors"

static Value add_constant(const Editor *editor, const char *name, Value contents) {
  Value global = LLVMAddGlobal(editor->module, LLVMTypeOf(contents), name);
  LLVMSetInitializer(global, contents);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  return global;
}

static bool has_constructors(const Compartment *compartment) {
  return LLVMGetNamedFunction(compartment->module, CONSTRUCTORS);
}

void lifetimes_define_table(Compartment *compartment, const GPtrArray *compartments) {
  g_auto(Editor) editor = editor_of(compartment->module);
  g_autoptr(GPtrArray) words = g_ptr_array_new();
  Value null = LLVMConstNull(editor.pointer);
  EACH (Compartment, other, compartments) {
    bool restarts = other_index && (compartment == compartments->pdata[0] ||
                                    rights_hold(compartment, GRANT_RESTART, (int)other_index));
    Value name = LLVMConstStringInContext(editor.context, other->name, strlen(other->name), false);
    g_ptr_array_add(words, add_constant(&editor, ".str", name));
    g_ptr_array_add(words, restarts && has_constructors(other)
                               ? imports_declare(compartment, other, CONSTRUCTORS)
                               : null);
  }
  g_ptr_array_add(words, null);
  g_ptr_array_add(words, null);
  Value all = LLVMConstArray(editor.pointer, (Value *)words->pdata, words->len);
  LLVMSetLinkage(add_constant(&editor, "__compartments", all), LLVMExternalLinkage);
}

void lifetimes_add_to_first(const GPtrArray *compartments) {
  Compartment *first = compartments->pdata[0];
  g_auto(Editor) editor = editor_of(first->module);
  EACH (Compartment, other, compartments) {
    if (other != first && has_constructors(other))
      LLVMSetSection(add_constant(&editor, "", imports_declare(first, other, CONSTRUCTORS)),
                     ".preinit_array");
    if (other != first && (LLVMGetNamedFunction(other->module, "atexit") ||
                           sharing_is_set(other->module, "__close_files")))
      LLVMSetSection(add_constant(&editor, "", imports_declare(first, other, "__prepare_exit")),
                     ".fini_array.0");
  }
}
