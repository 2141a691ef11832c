#include "front/cc/link/undefined.h"

typedef struct {
  GHashTable *foreign, *seen;
  GError **error;
} Search;

static bool check(Search *search, Value value, Value user);

static bool check_operands(Search *search, Value value, Value user) {
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!check(search, operand_of(value, i), user))
      return false;
  return true;
}

static bool check_function(Search *search, Value function) {
  EACH_INSTRUCTION (in, function)
    if (!check_operands(search, in, in))
      return false;
  return true;
}

// The operand of a variable is its initialiser.
static bool check(Search *search, Value value, Value user) {
  if (!value || !LLVMIsAConstant(value) || !g_hash_table_add(search->seen, value))
    return true;
  if (LLVMIsAGlobalValue(value) && LLVMIsDeclaration(value))
    return (LLVMIsAFunction(value) ? !is_foreign(value) : device_name_of(value) != NULL) ||
           g_hash_table_contains(search->foreign, name_of(value)) ||
           fail_near(search->error, user, "undefined reference to '%s'", name_of(value));
  if (LLVMIsAFunction(value))
    return !has_attribute(value, "optnone") || check_function(search, value);
  return check_operands(search, value, user);
}

bool undefined_check(LLVMModuleRef module, GHashTable *foreign, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Value start = LLVMGetNamedFunction(module, "main");
  return check(&(Search){foreign, seen, error}, start, start);
}
