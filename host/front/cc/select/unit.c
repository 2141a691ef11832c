#include "front/cc/select/unit.h"

#include "front/cc/emit/listing.h"

const Callee unknown_code = {-1, STANDARD_RETURN_REGISTER, ALL_REGISTERS, .uses_frame = true};

Symbol *symbol_of(Unit *unit, Value global) {
  Symbol *symbol = g_hash_table_lookup(unit->symbols, global);
  if (symbol)
    return symbol;
  g_hash_table_insert(unit->symbols, global, symbol = g_new0(Symbol, 1));
  symbol->callee = unknown_code;
  int known = GPOINTER_TO_INT(g_hash_table_lookup(unit->foreign->labels, name_of(global)));
  bool is_shared = known && LLVMGetLinkage(global) == LLVMExternalLinkage;
  symbol->callee.label = is_shared ? known - 1 : listing_label(unit->listing, name_of(global));
  symbol->callee.returns_twice = LLVMIsAFunction(global) && has_attribute(global, "returns_twice");
  if (LLVMIsDeclaration(global) && !known && !device_name_of(global))
    fail_near(unit->error, first_user_of(global), "undefined reference to '%s'", name_of(global));
  return symbol;
}
