#include "front/cc/select/entries.h"

#include "front/cc/passes/lower/crossings.h"

int pointed_label(Unit *unit, Value global) {
  int label = symbol_of(unit, global)->callee.label;
  return unit->traits.has_compartments && LLVMIsAFunction(global) && !is_import(global)
             ? foreign_entry(unit->foreign, name_of(global))
             : label;
}

bool is_entered(const Unit *unit, Value function) {
  return unit->traits.has_compartments && has_unknown_callers(function);
}

// Assembly that C does not declare is taken to give one word.
static void add_entry(Unit *unit, const char *name) {
  g_autofree char *wide_name = g_strconcat(name, WIDE_ENTRY, NULL);
  Value function = LLVMGetNamedFunction(unit->module, wide_name);
  function = function ? function : LLVMGetNamedFunction(unit->module, name);
  int results =
      function ? words_of_type(unit->layout, LLVMGetReturnType(LLVMGlobalGetValueType(function)))
               : 1;
  if (results > MOST_CROSSING_RESULTS)
    fail_near(unit->error, function, "a result of this size is not supported with compartments");
  listing_add_entry(unit->listing, foreign_entry(unit->foreign, name),
                    function ? symbol_of(unit, function)->callee.label
                             : foreign_share(unit->foreign, name),
                    results);
}

void select_entries(Unit *unit) {
  EACH (char, name, unit->foreign->entered)
    add_entry(unit, name);
}
