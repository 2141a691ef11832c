#include "front/cc/link/symbols.h"

#include "program/opcode.h"
#include <string.h>

typedef struct {
  const char *path;
  size_t bytes;
} Declaration;

// All names and paths are interned.
static GHashTable *table_new(GDestroyNotify free_value) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_value);
}

Symbols symbols_new(void) {
  return (Symbols){table_new(NULL), table_new(NULL), table_new(NULL), table_new(NULL),
                   table_new(g_free)};
}

void symbols_clear(Symbols *symbols) {
  GHashTable *tables[] = {symbols->wanted, symbols->defined, symbols->strong, symbols->sources,
                          symbols->devices};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    g_hash_table_unref(tables[i]);
}

GPtrArray *symbols_of(LLVMModuleRef module) {
  GPtrArray *symbols = g_ptr_array_new();
  EACH_FUNCTION (function, module)
    g_ptr_array_add(symbols, function);
  EACH_GLOBAL (global, module)
    g_ptr_array_add(symbols, global);
  for (Value alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias))
    g_ptr_array_add(symbols, alias);
  return symbols;
}

Value symbol_named(LLVMModuleRef module, const char *name) {
  Value function = LLVMGetNamedFunction(module, name), global = LLVMGetNamedGlobal(module, name);
  return function ? function
         : global ? global
                  : LLVMGetNamedGlobalAlias(module, name, strlen(name));
}

Value symbol_behind_aliases(Value symbol) {
  while (LLVMIsAGlobalAlias(symbol))
    symbol = LLVMAliasGetAliasee(symbol);
  return symbol;
}

bool symbol_is_local(Value symbol) {
  return LLVMGetLinkage(symbol) == LLVMInternalLinkage ||
         LLVMGetLinkage(symbol) == LLVMPrivateLinkage;
}

// The body of a C99 `inline` function is only a copy of a definition elsewhere.
static bool is_reference(Value symbol) {
  return LLVMIsDeclaration(symbol) || LLVMGetLinkage(symbol) == LLVMAvailableExternallyLinkage;
}

bool symbol_is_exported(Value symbol) {
  return !is_reference(symbol) && !symbol_is_local(symbol) &&
         LLVMGetLinkage(symbol) != LLVMAppendingLinkage;
}

void symbol_replace(Value symbol, Value with) {
  LLVMReplaceAllUsesWith(symbol, with);
  (LLVMIsAFunction(symbol) ? LLVMDeleteFunction : LLVMDeleteGlobal)(symbol);
}

// The files share one pointer to the device, and so one bound.
static bool add_device(Symbols *symbols, Value global, const char *path, GError **error) {
  Type type = LLVMGlobalGetValueType(global);
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(global));
  Declaration this = {path, LLVMTypeIsSized(type) ? LLVMABISizeOfType(layout, type) : 0};
  const char *name = g_intern_string(device_name_of(global));
  const Declaration *first = g_hash_table_lookup(symbols->devices, name);
  if (!first)
    g_hash_table_insert(symbols->devices, (char *)name, g_memdup2(&this, sizeof this));
  return !first || first->bytes == this.bytes ||
         fail(error, path,
              "the device %s is declared with %zu bytes here, and with %zu in %s; its size is its "
              "bound, so the two must agree",
              name, this.bytes, first->bytes, first->path);
}

static bool add_definition(Symbols *symbols, Value symbol, const char *path, bool first_wins,
                           GError **error) {
  char *name = (char *)g_intern_string(name_of(symbol));
  g_hash_table_add(symbols->defined, name);
  if (LLVMGetLinkage(symbol) != LLVMExternalLinkage)
    return true;
  const char *first = g_hash_table_lookup(symbols->strong, name);
  if (first && !first_wins)
    return fail(error, path, "'%s' is multiply defined; it is also in %s", name, first);
  if (first) {
    LLVMSetLinkage(symbol, LLVMWeakAnyLinkage);
  } else {
    g_hash_table_insert(symbols->strong, name, (char *)path);
    g_hash_table_remove(symbols->sources, name); // that of a weak definition
  }
  return true;
}

bool symbols_add(Symbols *symbols, LLVMModuleRef module, const char *path, bool first_wins,
                 GError **error) {
  path = g_intern_string(path);
  g_autoptr(GPtrArray) all = symbols_of(module);
  for (guint i = 0; i < all->len; i++) {
    Value symbol = all->pdata[i];
    if (is_reference(symbol) && LLVMGetLinkage(symbol) != LLVMExternalWeakLinkage)
      g_hash_table_add(symbols->wanted, (char *)g_intern_string(name_of(symbol)));
    if ((device_name_of(symbol) && !add_device(symbols, symbol, path, error)) ||
        (symbol_is_exported(symbol) && !add_definition(symbols, symbol, path, first_wins, error)))
      return false;
  }
  return true;
}

// Labels of opt 0 are private to their file.
void symbols_add_assembly(Symbols *symbols, const Program *program) {
  g_autofree bool *is_own = g_new0(bool, program->label_count);
  for (int i = 0; i < program_length(program); i++)
    if (program_at(program, i)->op == OP_LB)
      is_own[program_at(program, i)->label] = true;
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    const char *name = opcode_has_label(in->op) ? program->label_name[in->label] : NULL;
    if (name && (in->op == OP_LB ? in->opt : !is_own[in->label]))
      g_hash_table_add(in->op == OP_LB ? symbols->defined : symbols->wanted,
                       (char *)g_intern_string(name));
  }
}

// The new definitions are the last.
static void note_sources(Symbols *symbols, Value last, Value (*previous)(Value),
                         const char *source) {
  for (Value symbol = last; symbol; symbol = previous(symbol)) {
    if (LLVMIsDeclaration(symbol) || LLVMGetLinkage(symbol) == LLVMAppendingLinkage)
      continue;
    if (g_hash_table_contains(symbols->sources, name_of(symbol)))
      return;
    g_hash_table_insert(symbols->sources, (char *)g_intern_string(name_of(symbol)),
                        (char *)g_intern_string(source));
  }
}

// Only now do the static names have the suffixes that keep them apart.
void symbols_note_source(Symbols *symbols, LLVMModuleRef joined, const char *source) {
  note_sources(symbols, LLVMGetLastFunction(joined), LLVMGetPreviousFunction, source);
  note_sources(symbols, LLVMGetLastGlobal(joined), LLVMGetPreviousGlobal, source);
}

GPtrArray *symbols_exported(LLVMModuleRef module, const GPtrArray *assembly) {
  g_autoptr(GPtrArray) all = symbols_of(module);
  GPtrArray *names = g_ptr_array_new();
  for (guint i = 0; i < all->len; i++)
    if (symbol_is_exported(all->pdata[i]))
      g_ptr_array_add(names, (char *)g_intern_string(name_of(all->pdata[i])));
  for (guint i = 0; i < assembly->len; i++) {
    Symbols labels = symbols_new();
    symbols_add_assembly(&labels, assembly->pdata[i]);
    g_autoptr(GList) defined = g_hash_table_get_keys(labels.defined);
    for (GList *name = defined; name; name = name->next)
      g_ptr_array_add(names, name->data);
    symbols_clear(&labels);
  }
  return names;
}

void symbols_share(LLVMModuleRef module) {
  g_autoptr(GPtrArray) all = symbols_of(module);
  for (guint i = 0; i < all->len; i++) {
    bool is_hidden = LLVMGetVisibility(all->pdata[i]) == LLVMHiddenVisibility;
    if (symbol_is_exported(all->pdata[i]))
      LLVMSetLinkage(all->pdata[i], is_hidden ? LLVMInternalLinkage : LLVMWeakAnyLinkage);
  }
}

static void redirect(LLVMModuleRef module, const char *from, const char *to) {
  Value symbol = symbol_named(module, from), target = symbol_named(module, to);
  if (symbol && LLVMIsDeclaration(symbol) && target)
    symbol_replace(symbol, target);
  else if (symbol && LLVMIsDeclaration(symbol))
    LLVMSetValueName2(symbol, to, strlen(to));
}

void symbols_wrap(LLVMModuleRef module, const char *name) {
  g_autofree char *wrapper = g_strconcat("__wrap_", name, NULL);
  g_autofree char *real = g_strconcat("__real_", name, NULL);
  redirect(module, name, wrapper);
  redirect(module, real, name);
}
