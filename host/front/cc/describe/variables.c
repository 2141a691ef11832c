#include "front/cc/describe/variables.h"

#include "front/cc/describe/describer.h"
#include "front/cc/describe/types.h"
#include <string.h>

// Operands of the nodes
enum { VARIABLE_SCOPE = 0, VARIABLE_TYPE = 3, BLOCK_PARENT = 1 };
enum { FUNCTION_TYPE = 4, FUNCTION_VARIABLES = 7 };
enum { UNIT_GLOBALS = 6, GLOBAL_VARIABLE = 0, GLOBAL_EXPRESSION = 1 };

static GBytes *key_of(Value node, LLVMMetadataRef inlined_at) {
  return g_bytes_new((void *[]){node, inlined_at}, 2 * sizeof(void *));
}

static int known_copy(const Describer *d, Value node, LLVMMetadataRef inlined_at) {
  g_autoptr(GBytes) key = key_of(node, inlined_at);
  return GPOINTER_TO_INT(g_hash_table_lookup(d->copies, key));
}

static int add_variable(Describer *d, Value node, LLVMMetadataRef inlined_at, int scope) {
  g_autofree char *name = variable_name(node);
  LLVMMetadataRef file = LLVMDIVariableGetFile(LLVMValueAsMetadata(node));
  unsigned length = 0;
  const char *path = file ? LLVMDIFileGetFilename(file, &length) : "";
  CVariable variable = {describe_name(d, name, file ? strlen(name) : 0), // clang's own have no file
                        describe_name(d, path, length),
                        describe_type(d, operand_of(node, VARIABLE_TYPE)), .scope = scope};
  int index = (int)g_array_append_val(d->info->variables, variable)->len - 1;
  g_ptr_array_add(d->nodes, node);
  g_hash_table_insert(d->copies, key_of(node, inlined_at), GINT_TO_POINTER(index));
  const GArray *parts = g_hash_table_lookup(d->holders, node);
  for (guint i = 0; parts && i < parts->len; i++) {
    GlobalPart part = g_array_index(parts, GlobalPart, i);
    part.variable = index;
    g_array_append_val(d->globals, part);
  }
  return index;
}

static void add_result(Describer *d, Value function, int scope) {
  int signature = describe_type(d, operand_of(function, FUNCTION_TYPE));
  CVariable result = {describe_name(d, RESULT_NAME, strlen(RESULT_NAME)),
                      .type = C_AT(d->info, types, CType, signature)->target, scope};
  g_array_append_val(d->info->variables, result);
  g_ptr_array_add(d->nodes, NULL);
}

static int scope_for(Describer *d, Value node, LLVMMetadataRef inlined_at);

static int variable_for(Describer *d, Value node, LLVMMetadataRef inlined_at) {
  int scope = scope_for(d, operand_of(node, VARIABLE_SCOPE), inlined_at);
  int index = known_copy(d, node, inlined_at);
  return index ? index : add_variable(d, node, inlined_at, scope);
}

static int scope_at(Describer *d, LLVMMetadataRef location) {
  if (!location)
    return 0;
  Value node =
      LLVMMetadataAsValue(LLVMGetModuleContext(d->module), LLVMDILocationGetScope(location));
  return scope_for(d, node, LLVMDILocationGetInlinedAt(location));
}

// A function lists its variables, so even one that has left no trace hides an outer one.
static int scope_for(Describer *d, Value node, LLVMMetadataRef inlined_at) {
  int index = known_copy(d, node, inlined_at);
  if (index)
    return index;
  bool is_function = metadata_kind_of(node) == LLVMDISubprogramMetadataKind;
  CScope scope = {is_function ? scope_at(d, inlined_at)
                              : scope_for(d, operand_of(node, BLOCK_PARENT), inlined_at),
                  is_function};
  if ((index = known_copy(d, node, inlined_at))) // its parent has made it meanwhile
    return index;
  index = (int)g_array_append_val(d->info->scopes, scope)->len - 1;
  g_hash_table_insert(d->copies, key_of(node, inlined_at), GINT_TO_POINTER(index));
  if (is_function && lists_variables(node))
    add_result(d, node, index);
  Value listed = is_function ? operand_of(node, FUNCTION_VARIABLES) : NULL;
  for (int i = 0; i < operand_count(listed); i++)
    if (metadata_kind_of(operand_of(listed, i)) == LLVMDILocalVariableMetadataKind)
      variable_for(d, operand_of(listed, i), inlined_at);
  const GPtrArray *statics = g_hash_table_lookup(d->statics, node);
  for (guint i = 0; statics && i < statics->len; i++)
    add_variable(d, statics->pdata[i], inlined_at, index);
  return index;
}

int describe_scope(Describer *d, Value instruction) {
  return scope_at(d, LLVMInstructionGetDebugLoc(instruction));
}

int describe_noted_variable(Describer *d, Value note) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(note);
  return variable_for(d, operand_of(note, NOTE_VARIABLE),
                      location ? LLVMDILocationGetInlinedAt(location) : NULL);
}

const GArray *described_globals(const Describer *d) {
  return d->globals;
}

static void find_holders(Describer *d) {
  EACH_GLOBAL (global, d->module) {
    g_autoptr(GPtrArray) descriptions = descriptions_of(global);
    for (guint i = 0; i < descriptions->len && !LLVMIsDeclaration(global); i++) {
      Value node = operand_of(descriptions->pdata[i], GLOBAL_VARIABLE);
      GlobalPart part = {0, global,
                         expression_of(operand_of(descriptions->pdata[i], GLOBAL_EXPRESSION))};
      if (!g_hash_table_contains(d->holders, node))
        g_hash_table_insert(d->holders, node, g_array_new(false, false, sizeof part));
      g_array_append_vals(g_hash_table_lookup(d->holders, node), &part,
                          part.part.is_understood && !part.part.is_indirect);
    }
  }
}

static void add_globals(Describer *d, Value unit) {
  Value globals = operand_of(unit, UNIT_GLOBALS);
  for (int i = 0; i < operand_count(globals); i++) {
    Value node = operand_of(operand_of(globals, i), GLOBAL_VARIABLE);
    Value scope = operand_of(node, VARIABLE_SCOPE);
    if (!scope) // a string literal
      continue;
    if (metadata_kind_of(scope) == LLVMDICompileUnitMetadataKind) {
      add_variable(d, node, NULL, 0);
      continue;
    }
    if (!g_hash_table_contains(d->statics, scope))
      g_hash_table_insert(d->statics, scope, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(d->statics, scope), node);
  }
}

Describer *describer_new(LLVMModuleRef module, CInfo **info) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu"), first = 0;
  g_autofree Value *units = g_new(Value, count);
  LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", units);
  while (first < count && !lists_variables(units[first]))
    first++;
  if (first == count)
    return NULL;
  Describer *d = g_new(Describer, 1);
  *d = (Describer){
      module,
      *info = *info ? *info : c_info_new(),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      g_hash_table_new(NULL, NULL),
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
      g_ptr_array_new(),
      g_array_new(false, false, sizeof(GlobalPart))};
  g_ptr_array_set_size(d->nodes, (int)d->info->variables->len);
  find_holders(d);
  for (unsigned i = first; i < count; i++)
    add_globals(d, units[i]);
  return d;
}

void describer_finish(Describer *d) {
  EACH_FUNCTION (function, d->module)
    EACH_INSTRUCTION (in, function)
      if (is_note(in))
        LLVMInstructionEraseFromParent(in);
  for (guint i = 0; i < d->nodes->len; i++) {
    if (!d->nodes->pdata[i])
      continue;
    g_autofree char *number = metadata_field(d->nodes->pdata[i], " arg: ");
    C_AT(d->info, variables, CVariable, i)->argument = (int)g_ascii_strtoll(number, NULL, 10);
  }
  GHashTable *tables[] = {d->names, d->types, d->copies, d->statics, d->holders};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    g_hash_table_unref(tables[i]);
  g_ptr_array_unref(d->nodes);
  g_array_unref(d->globals);
  g_free(d);
}
