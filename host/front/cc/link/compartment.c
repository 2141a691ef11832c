#include "front/cc/link/compartment.h"

#include <string.h>

#define MARK "osecpu.compartment"

Compartment *compartment_new(const char *name, Module *files) {
  Compartment compartment = {g_intern_string(name),
                             files,
                             g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
                             .symbols = symbols_new(),
                             .rights = g_array_new(false, false, sizeof(Right)),
                             .devices = g_hash_table_new(g_str_hash, g_str_equal)};
  return g_memdup2(&compartment, sizeof compartment);
}

void compartment_free(Compartment *compartment) {
  g_clear_pointer(&compartment->foreign, foreign_free);
  g_clear_pointer(&compartment->guest, program_free);
  g_ptr_array_unref(compartment->assembly);
  symbols_clear(&compartment->symbols);
  g_array_unref(compartment->rights);
  g_hash_table_unref(compartment->devices);
  g_free(compartment);
}

int compartment_number(const GPtrArray *compartments, const char *name) {
  EACH (Compartment, compartment, compartments)
    if (g_str_equal(compartment->name, name))
      return (int)compartment_index;
  return -1;
}

const char *compartment_mark_of(Module *module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, MARK), length = 0;
  g_autofree Value *nodes = g_new(Value, count);
  LLVMGetNamedMetadataOperands(module, MARK, nodes);
  const char *text = count && LLVMGetNumOperands(nodes[0])
                         ? LLVMGetMDString(operand_of(nodes[0], 0), &length)
                         : NULL;
  g_autofree char *name = g_strndup(text, length);
  return g_intern_string(name);
}

void compartment_mark(Module *module, const char *name) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  Value text = LLVMMDStringInContext(context, name, strlen(name));
  LLVMAddNamedMetadataOperand(module, MARK, LLVMMDNodeInContext(context, &text, 1));
}

bool compartment_check_name(const char *name, const char *path, GError **error) {
  return g_regex_match_simple("^[A-Za-z0-9_-]{1,63}\\z", name, G_REGEX_RAW, 0) ||
         fail(error, path,
              "'%s' cannot name a compartment; use up to 63 letters, digits, '_' and '-'", name);
}
