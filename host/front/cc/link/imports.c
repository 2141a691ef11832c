#include "front/cc/link/imports.h"

#include "front/cc/link/rights.h"
#include "program/calls.h"
#include "program/opcode.h"
#include <string.h>

#define SEPARATOR "::"

typedef struct {
  Compartment *compartment;
  Value value, user;
} Visit;

typedef struct {
  const GPtrArray *compartments;
  GHashTable *seen;
  GArray *waiting; // Visit
  GError **error;
} Search;

// What a compartment's files define by a name.
typedef enum { IS_MISSING, IS_VARIABLE, IS_HIDDEN, IS_FUNCTION, IS_ENTRY } Definition;

static Definition definition_in_assembly(const Program *program, const char *name) {
  bool is_named = false;
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    if (in->op == OP_LB)
      is_named |= in->opt && !g_strcmp0(program->label_name[in->label], name);
    else if (is_named && in->op != OP_REM)
      return in->op == OP_DATA || in->op == OP_WOBJECT ? IS_VARIABLE
             : in->op == OP_WENTRY                     ? IS_ENTRY
                                                       : IS_FUNCTION;
  }
  return is_named ? IS_FUNCTION : IS_MISSING;
}

static Definition definition_in(const Compartment *compartment, const char *name) {
  if (!g_hash_table_contains(compartment->symbols.defined, name))
    return IS_MISSING;
  EACH (Program, program, compartment->assembly)
    if (definition_in_assembly(program, name))
      return definition_in_assembly(program, name);
  Value symbol = symbol_named(compartment->files, name);
  return !symbol                                             ? IS_FUNCTION // a guest
         : !LLVMIsAFunction(symbol_behind_aliases(symbol))   ? IS_VARIABLE
         : LLVMGetVisibility(symbol) == LLVMHiddenVisibility ? IS_HIDDEN
                                                             : IS_FUNCTION;
}

static void visit(Search *search, Compartment *compartment, Value value, Value user) {
  if (value && LLVMIsAConstant(value) && g_hash_table_add(search->seen, value))
    g_array_append_vals(search->waiting, &(Visit){compartment, value, user}, 1);
}

// Returns the entry's label.
static int export(Search *search, Compartment *owner, const char *name) {
  Value function = symbol_named(owner->module, name);
  function = function ? symbol_behind_aliases(function) : NULL;
  if (function && !LLVMIsDeclaration(function)) {
    LLVMSetLinkage(function, LLVMExternalLinkage);
    visit(search, owner, function, function);
    name = name_of(function);
  } else if (definition_in(owner, name) == IS_ENTRY) {
    return foreign_share(owner->foreign, name);
  }
  if (!owner->guest)
    foreign_share(owner->foreign, name);
  return foreign_entry(owner->foreign, name);
}

G_GNUC_PRINTF(4, 5)
static bool refuse(Search *search, const Compartment *importer, Value user, const char *format,
                   ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
#define REFUSAL "the compartment '%s' cannot name %s", importer->name, cause
  return user ? fail_near(search->error, user, REFUSAL)
              : fail(search->error, g_get_prgname(), REFUSAL);
}

// Gives NULL, with no error, if nobody defines it. `user` is NULL for assembly.
static Compartment *find_owner(Search *search, const Compartment *importer, const char *name,
                               bool is_variable, Value user) {
  Compartment *owner = NULL;
  EACH (Compartment, other, search->compartments) {
    if (other == importer || !definition_in(other, name))
      continue;
    if (owner)
      return refuse(search, importer, user, "'%s', since both '%s' and '%s' define it", name,
                    owner->name, other->name),
             NULL;
    owner = other;
  }
  Definition definition = owner ? definition_in(owner, name) : IS_MISSING;
  if (definition == IS_VARIABLE)
    refuse(search, importer, user,
           "'%s', which is a variable of the compartment '%s'; hand it a pointer instead", name,
           owner->name);
  else if (definition == IS_HIDDEN)
    refuse(search, importer, user, "'%s', which the compartment '%s' declares hidden", name,
           owner->name);
  else if (owner && is_variable)
    refuse(search, importer, user, "'%s' as a variable; it is a function of the compartment '%s'",
           name, owner->name);
  return *search->error ? NULL : owner;
}

static bool lacks(const Compartment *compartment, Value symbol) {
  return (LLVMIsAFunction(symbol) ? is_foreign(symbol)
                                  : LLVMIsAGlobalVariable(symbol) && LLVMIsDeclaration(symbol)) &&
         !g_hash_table_contains(compartment->symbols.defined, name_of(symbol));
}

static void take(Visit at, int entry) {
  add_named_attribute(at.value, LLVMAttributeFunctionIndex, IMPORT, "");
  foreign_import(at.compartment->foreign, name_of(at.value), entry);
}

// Only the first compartment can supply what another's C library lacks.
static void import(Search *search, Visit at) {
  const char *name = name_of(at.value), *own_name = strstr(name, SEPARATOR);
  Value source = symbol_named(at.compartment->files, name);
  bool is_assembly_only = g_hash_table_contains(at.compartment->foreign->labels, name) && !source;
  Compartment *owner = search->compartments->pdata[0];
  if (own_name && !source && !is_assembly_only) {
    g_autofree char *owner_name = g_strndup(name, own_name - name);
    owner = search->compartments->pdata[compartment_number(search->compartments, owner_name)];
    take(at, export(search, owner, own_name + strlen(SEPARATOR)));
    return;
  }
  if (source && !LLVMIsDeclaration(source)) // a weak definition that gave way
    source = NULL;
  if (source || is_assembly_only)
    owner = find_owner(search, at.compartment, name, !LLVMIsAFunction(at.value),
                       is_assembly_only ? NULL : at.user);
  else if (!LLVMIsAFunction(at.value) || definition_in(owner, name) < IS_FUNCTION)
    return;
  if (owner)
    take(at, export(search, owner, name));
}

// The operand of a variable is its initialiser.
static void follow(Search *search, Visit at) {
  if (lacks(at.compartment, at.value)) {
    import(search, at);
  } else if (LLVMIsAFunction(at.value)) {
    EACH_INSTRUCTION (in, at.value)
      for (int i = 0; i < LLVMGetNumOperands(in); i++)
        visit(search, at.compartment, operand_of(in, i), in);
  } else {
    for (int i = 0; i < LLVMGetNumOperands(at.value); i++)
      visit(search, at.compartment, operand_of(at.value, i), at.user);
  }
}

// The C library's defaults and a file's weak functions give way to the first compartment's.
static bool gives_way(const Compartment *compartment, Value function) {
  const char *name = name_of(function);
  if (LLVMGetLinkage(function) == LLVMLinkOnceAnyLinkage)
    return (g_str_equal(name, "_write") && rights_hold(compartment, GRANT_CALL, CALL_WRITE)) ||
           (g_str_equal(name, "_read") && rights_hold(compartment, GRANT_CALL, CALL_READ));
  return LLVMGetLinkage(function) == LLVMWeakAnyLinkage && symbol_named(compartment->files, name);
}

static void override_defaults(Compartment *compartment, const Compartment *first) {
  EACH_FUNCTION (function, compartment->module) {
    const char *name = g_intern_string(name_of(function));
    if (!gives_way(compartment, function) || !g_hash_table_contains(first->symbols.strong, name) ||
        definition_in(first, name) != IS_FUNCTION)
      continue;
    Value declaration = LLVMAddFunction(compartment->module, "", LLVMGlobalGetValueType(function));
    symbol_replace(function, declaration);
    LLVMSetValueName2(declaration, name, strlen(name));
    g_hash_table_remove(compartment->symbols.defined, name);
  }
}

// A variable is refused even in code that nothing reaches.
static void start_in(Search *search, Compartment *compartment) {
  EACH (char, name, compartment->foreign->wanted)
    visit(search, compartment, symbol_named(compartment->module, name), NULL);
  EACH_GLOBAL (global, compartment->module)
    if (lacks(compartment, global) && LLVMGetFirstUse(global))
      visit(search, compartment, global, first_user_of(global));
    else if (LLVMGetSection(global) && *LLVMGetSection(global))
      visit(search, compartment, global, global);
}

// Without compartments such declarations are one variable, so two must not come about in silence.
static bool check_common(const Search *search, const Compartment *compartment) {
  EACH_GLOBAL (global, compartment->files)
    EACH (Compartment, other, search->compartments)
      if (LLVMGetLinkage(global) == LLVMCommonLinkage && other != compartment &&
          definition_in(other, name_of(global)))
        return fail(search->error, g_get_prgname(),
                    "the compartments '%s' and '%s' cannot share the common variable '%s'",
                    compartment->name, other->name, name_of(global));
  return true;
}

Value imports_declare(Compartment *importer, Compartment *owner, const char *name) {
  g_autofree char *whole = g_strconcat(owner->name, SEPARATOR, name, NULL);
  Value function = LLVMGetNamedFunction(importer->module, whole);
  Type nothing = LLVMVoidTypeInContext(LLVMGetModuleContext(importer->module));
  return function
             ? function
             : LLVMAddFunction(importer->module, whole, LLVMFunctionType(nothing, NULL, 0, false));
}

bool imports_resolve(const GPtrArray *compartments, const char *start, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(Visit));
  Search search = {compartments, seen, waiting, error};
  Compartment *first = compartments->pdata[0];
  EACH (Compartment, compartment, compartments) {
    if (!check_common(&search, compartment))
      return false;
    if (compartment != first)
      override_defaults(compartment, first);
    start_in(&search, compartment);
  }
  Value function = LLVMGetNamedFunction(first->module, start);
  visit(&search, first, function, function);
  for (guint i = 0; i < waiting->len && !*error; i++)
    follow(&search, g_array_index(waiting, Visit, i));
  return !*error;
}
