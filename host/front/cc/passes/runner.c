#include "front/cc/passes/runner.h"

#include "front/cc/passes/loops/tangle.h"

#include <llvm-c/Transforms/PassBuilder.h>

// On a function whose `optnone` is the other way round for a while. A pass may delete it meanwhile.
static const char toggled[] = "osecpu.toggled";

void run_passes(LLVMModuleRef module, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, options);
  if (error)
    g_error("this LLVM is not supported: %s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}

static bool is_optimised(Value function) {
  return !LLVMIsDeclaration(function) && !has_attribute(function, "optnone");
}

static void toggle(Value function) {
  if (is_optimised(function))
    add_attribute(function, LLVMAttributeFunctionIndex, "optnone", 0);
  else
    remove_attribute(function, "optnone");
  if (has_named_attribute(function, LLVMAttributeFunctionIndex, toggled))
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, toggled,
                                     sizeof toggled - 1);
  else
    add_named_attribute(function, LLVMAttributeFunctionIndex, toggled, "");
}

static void run_and_toggle_back(LLVMModuleRef module, const char *passes) {
  run_passes(module, passes);
  EACH_FUNCTION (function, module)
    if (has_named_attribute(function, LLVMAttributeFunctionIndex, toggled))
      toggle(function);
}

void run_at_every_level(LLVMModuleRef module, const char *passes) {
  EACH_FUNCTION (function, module)
    if (has_attribute(function, "optnone"))
      toggle(function);
  run_and_toggle_back(module, passes);
}

void run_unless_tangled(LLVMModuleRef module, GHashTable *chosen, const char *passes) {
  EACH_FUNCTION (function, module)
    if (is_optimised(function) &&
        ((chosen && !g_hash_table_contains(chosen, function)) || is_tangled(function)))
      toggle(function);
  run_and_toggle_back(module, passes);
}

bool has_tangled_function(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (is_optimised(function) && is_tangled(function))
      return true;
  return false;
}
