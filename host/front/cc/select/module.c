#include "front/cc/select/module.h"

#include "front/cc/describe/variables.h"
#include "front/cc/emit/emit.h"
#include "front/cc/emit/listing.h"
#include "front/cc/graph/divide.h"
#include "front/cc/graph/estimate.h"
#include "front/cc/graph/fields.h"
#include "front/cc/graph/fit.h"
#include "front/cc/graph/flow.h"
#include "front/cc/graph/forwarding.h"
#include "front/cc/graph/induction.h"
#include "front/cc/graph/scales.h"
#include "front/cc/graph/schedule.h"
#include "front/cc/graph/tidy.h"
#include "front/cc/select/bindings.h"
#include "front/cc/select/call.h"
#include "front/cc/select/control.h"
#include "front/cc/select/data.h"
#include "front/cc/select/entries.h"
#include "front/cc/select/real.h"
#include "front/cc/select/unit.h"

// A call between compartments clears each register that the caller's code ever writes, and a switch
// between threads saves it. This leaves 24.
enum { FIRST_OF_FEW_REGISTERS = 0x24 };

static void compile_function(Unit *unit, Value function);

// An indirect call changes what any function that has a pointer changes. Until all of those are
// done, that is taken to be everything.
static void compile_indirect_callees(Unit *unit) {
  if (unit->pointed_under_way || unit->has_pointed)
    return;
  Callee any = {-1, .return_register = STANDARD_RETURN_REGISTER};
  EACH_FUNCTION (function, unit->module)
    if (is_address_taken(function)) {
      compile_function(unit, function);
      any.clobbers |= symbol_of(unit, function)->callee.clobbers;
      any.uses_frame |= symbol_of(unit, function)->callee.uses_frame;
    }
  any.clobbers |= (Registers)1 << STANDARD_RETURN_REGISTER;
  unit->indirect = g_hash_table_size(unit->foreign->labels) ? unknown_code : any;
  unit->has_pointed = true;
}

// Callees come first, so that their callers know which registers they leave alone. One that is
// called before it is done, through a recursion, must use the standard return-address register.
static void compile_callees(Unit *unit, Value function) {
  bool calls_indirectly = false;
  EACH_INSTRUCTION (in, function) {
    Value callee = LLVMIsACallInst(in) ? LLVMGetCalledValue(in) : NULL;
    if (callee && LLVMIsAFunction(callee))
      compile_function(unit, callee);
    else
      calls_indirectly |= callee != NULL;
  }
  if (calls_indirectly && !unit->traits.has_compartments)
    compile_indirect_callees(unit);
}

static void compile_function(Unit *unit, Value function) {
  if (LLVMIsDeclaration(function))
    return;
  Symbol *symbol = symbol_of(unit, function);
  symbol->is_recursive |= symbol->is_started;
  if (symbol->is_started)
    return;
  symbol->is_started = true;
  bool is_pointed = is_address_taken(function);
  unit->pointed_under_way += is_pointed;
  compile_callees(unit, function);
  unit->pointed_under_way -= is_pointed;
  g_autoptr(Graph) graph = graph_new();
  graph->first_register = unit->first_register;
  graph->is_for_size = has_attribute(function, "optsize");
  if (!*unit->error)
    select_function(unit, function, graph);
  if (*unit->error)
    return;
  flow_analyse(graph);
  estimate_frequencies(graph);
  tidy(graph);
  if (!has_attribute(function, "optnone"))
    forward_accesses(graph, goes_on_after_traps(unit->traits));
  bool is_debugged = unit->describer && has_attribute(function, "optnone"); // these mix its lines
  if (!graph->is_for_size && !is_debugged)
    multiply_by_reciprocals(graph);
  tidy(graph); // phis that the first pass made equal
  if (!is_debugged)
    reduce_inductions(graph);
  lower_scales(graph, is_debugged);
  fuse_fields(graph);
  fit_operands(graph);
  if (!has_attribute(function, "optnone"))
    schedule(graph);
  Callee self = symbol->callee;
  self.return_register = symbol->is_recursive || has_unknown_callers(function)
                             ? STANDARD_RETURN_REGISTER
                             : NO_REGISTER;
  self.clobbers = 0;
  if (has_named_attribute(function, LLVMAttributeFunctionIndex, FOR_HANDLERS))
    lines_add(unit->listing->code, remark_of(REMARK_RESIDENT, NULL, 0, ""), (Origin){0});
  emit_function(unit->listing, graph, &self);
  if (self.returns_twice)
    self.clobbers = ALL_REGISTERS, self.uses_frame = true;
  symbol->callee = self;
  for (guint i = symbol->scope - 1; i < unit->listing->scopes->len; i++)
    g_array_index(unit->listing->scopes, Scope, i).return_register = self.return_register;
}

bool select_module(LLVMModuleRef module, const char *start, Foreign *foreign, Traits traits,
                   GError **error) {
  Listing *listing = foreign->listing;
  g_autoptr(GHashTable) symbols = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(Describer) describer = describer_new(module, &listing->program->c_info);
  Unit unit = {listing,
               module,
               LLVMGetModuleDataLayout(module),
               symbols,
               foreign,
               traits,
               .indirect = unknown_code,
               .error = error,
               describer,
               registers_for_reals(module)};
  unit.indirect.is_invoked = traits.has_compartments;
  if (traits.has_compartments || traits.has_threads)
    unit.first_register = FIRST_OF_FEW_REGISTERS;
  if (start) {
    int label = symbol_of(&unit, LLVMGetNamedFunction(module, start))->callee.label;
    lines_add(listing->code, (Instruction){OP_PLIMM, .dest = P3F, .label = label}, (Origin){0});
  }
  select_data(&unit);
  select_widest_call(&unit);
  EACH_FUNCTION (function, module)
    compile_function(&unit, function);
  select_entries(&unit);
  if (describer && !*error)
    bindings_place_globals(&unit);
  return !*error;
}
