#include "front/cc/link/compile.h"

#include "front/cc/link/barriers.h"
#include "front/cc/link/constructors.h"
#include "front/cc/link/formats.h"
#include "front/cc/link/guest.h"
#include "front/cc/link/handlers.h"
#include "front/cc/link/imports.h"
#include "front/cc/link/lifetimes.h"
#include "front/cc/link/names.h"
#include "front/cc/link/part.h"
#include "front/cc/link/rights.h"
#include "front/cc/link/sharing.h"
#include "front/cc/link/tables.h"
#include "front/cc/link/undefined.h"
#include "front/cc/passes/checks/strict.h"
#include "front/cc/passes/lower/builtins.h"
#include "front/cc/passes/lower/gotos.h"
#include "front/cc/passes/optimise.h"
#include "front/cc/select/module.h"

static void declare(Module *module, const char *name) {
  if (!symbol_named(module, name))
    LLVMAddFunction(
        module, name,
        LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(module)), NULL, 0, false));
}

// Only the names in `kept` stay visible, and so the rest may be inlined or dropped.
static void close_module(Module *module, GHashTable *kept, const char *start) {
  g_autoptr(GPtrArray) symbols = symbols_of(module);
  EACH (struct LLVMOpaqueValue, symbol, symbols) {
    if (LLVMIsDeclaration(symbol))
      continue;
    bool is_kept =
        g_hash_table_contains(kept, name_of(symbol)) || !g_strcmp0(name_of(symbol), start);
    if (LLVMGetLinkage(symbol) == LLVMAppendingLinkage)
      LLVMDeleteGlobal(symbol);
    else if (!symbol_is_local(symbol))
      LLVMSetLinkage(symbol, is_kept ? LLVMExternalLinkage : LLVMInternalLinkage);
  }
}

// The calls that lowering made are to helpers in the library, which get a module of their own.
static bool add_helpers(Bitcode *bitcode, Module *module, Traits traits, GError **error) {
  g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(Module) helpers = bitcode_empty(bitcode);
  EACH_FUNCTION (function, module)
    if (LLVMIsDeclaration(function) && g_str_has_prefix(name_of(function), "__helper_")) {
      g_hash_table_add(wanted, g_strdup(name_of(function)));
      declare(helpers, name_of(function));
    }
  if (!g_hash_table_size(wanted))
    return true;
  if (!bitcode_add_library(bitcode, helpers, error))
    return false;
  sharing_define_traits(helpers, traits);
  close_module(helpers, wanted, NULL);
  if (!optimise(helpers, (Traits){.for_size = traits.for_size}, error) ||
      !bitcode_join(bitcode, module, g_steal_pointer(&helpers), g_get_prgname(), error))
    return false;
  EACH_FUNCTION (function, module)
    if (g_hash_table_contains(wanted, name_of(function)))
      LLVMSetLinkage(function, LLVMInternalLinkage);
  return true;
}

static const char *choose_start(const Listing *listing, const Compartment *first, GError **error) {
  Value start = symbol_named(first->module, "main");
  start = start ? symbol_behind_aliases(start) : NULL;
  if (start && (!LLVMIsAFunction(start) || LLVMIsDeclaration(start)))
    start = NULL;
  if (!start && !g_hash_table_contains(first->foreign->labels, "main"))
    fail(error, program_name(listing->program), "undefined reference to 'main'");
  if (start) {
    remove_attribute(start, "alwaysinline");
    add_attribute(start, LLVMAttributeFunctionIndex, "noinline", 0);
  }
  return *error ? NULL : start && LLVMCountParams(start) ? "__start_with_arguments" : "__start";
}

// Replaces what the last compilation left by a copy of the files.
static void copy_files(Listing *listing, Compartment *compartment) {
  g_clear_pointer(&compartment->module, LLVMDisposeModule);
  g_clear_pointer(&compartment->foreign, foreign_free);
  gotos_make_switches(compartment->files);
  builtins_restore(compartment->files);
  strict_floats_relax(compartment->files);
  compartment->module = LLVMCloneModule(compartment->files);
  compartment->foreign = foreign_new(listing, compartment->assembly);
  check_source(compartment->module);
}

// Any compartment can learn the constants in another's code by running it, so a key must stay data.
static void keep_data_out_of_code(Module *module) {
  EACH_GLOBAL (global, module)
    if (!LLVMIsDeclaration(global) && !LLVMIsNull(LLVMGetInitializer(global)) &&
        LLVMGetLinkage(global) != LLVMPrivateLinkage)
      LLVMSetExternallyInitialized(global, true);
}

static bool add_library(Bitcode *bitcode, Compartment *compartment, const GPtrArray *compartments,
                        GError **error) {
  bool gets_reals = false;
  EACH (Compartment, any, compartments)
    gets_reals |= any->assembly->len || formats_pass_reals(any->files);
  EACH (char, name, compartment->foreign->wanted)
    declare(compartment->module, name);
  if (compartments->len > 1) {
    keep_data_out_of_code(compartment->module);
    lifetimes_define_table(compartment, compartments);
    declare(compartment->module, "__prepare_exit");
  }
  formats_define_needs(compartment->module, compartment->assembly->len, gets_reals);
  return bitcode_add_library(bitcode, compartment->module, error);
}

// `start` is NULL for all but the first compartment.
static bool compile_c(Bitcode *bitcode, Compartment *compartment, const char *start, Traits traits,
                      GError **error) {
  Module *module = compartment->module;
  Foreign *foreign = compartment->foreign;
  names_settle(module, foreign->labels, compartment->symbols.wanted);
  tables_gather(module);
  if ((start && !undefined_check(module, foreign->labels, error)) || !handlers_check(module, error))
    return false;
  barriers_lower(module);
  close_module(module, foreign->labels, start);
  if (!optimise(module, traits, error) || !add_helpers(bitcode, module, traits, error))
    return false;
  handlers_mark(module);
  if (!select_module(module, start, foreign, traits, error))
    return false;
  foreign_append(foreign);
  return true;
}

// The first compartment comes last, since it must know what the others have to start and end.
static const char *prepare(Listing *listing, Bitcode *bitcode, const GPtrArray *compartments,
                           GError **error) {
  Compartment *first = compartments->pdata[0];
  EACH (Compartment, compartment, compartments)
    copy_files(listing, compartment);
  const char *start = choose_start(listing, first, error);
  EACH (Compartment, other, compartments)
    if (!start || (other != first && !constructors_gather(other->module, error)))
      return NULL;
  EACH (Compartment, other, compartments)
    if (other != first && !add_library(bitcode, other, compartments, error))
      return NULL;
  lifetimes_add_to_first(compartments);
  if (!constructors_gather(first->module, error))
    return NULL;
  declare(first->module, start);
  if (!add_library(bitcode, first, compartments, error))
    return NULL;
  return compartments->len == 1 || imports_resolve(compartments, start, error) ? start : NULL;
}

// If so, the library follows.
static bool is_all_for_size(const GPtrArray *compartments) {
  EACH (Compartment, compartment, compartments)
    EACH_FUNCTION (function, compartment->files)
      if (!LLVMIsDeclaration(function) && !has_attribute(function, "optsize"))
        return false;
  return true;
}

bool compile_program(Listing *listing, Bitcode *bitcode, const GPtrArray *compartments,
                     bool for_size, bool is_frugal, GError **error) {
  const char *start = prepare(listing, bitcode, compartments, error);
  if (!start)
    return false;
  Traits traits = sharing_traits(compartments);
  traits.for_size = for_size || is_all_for_size(compartments);
  traits.is_frugal = is_frugal;
  sharing_define(compartments, traits);
  EACH (Compartment, compartment, compartments) {
    int number = (int)compartment_index;
    guint first_line = listing->code->len;
    if (traits.has_compartments)
      rights_append(listing, compartment, number);
    if (compartment->guest)
      guest_append(listing, compartment);
    else if (!compile_c(bitcode, compartment, number ? NULL : start, traits, error))
      return false;
    listing_place_data(listing);
    if (number && !rights_check_devices(listing, first_line, compartment, error))
      return false;
  }
  return foreign_check_labels(listing, error);
}

bool compile_part(Listing *listing, Compartment *compartment, GError **error) {
  copy_files(listing, compartment);
  Module *module = compartment->module;
  Foreign *foreign = compartment->foreign;
  Traits traits = {0};
  if (!constructors_gather(module, error))
    return false;
  part_keep_names(foreign, module);
  names_settle(module, foreign->labels, compartment->symbols.wanted);
  barriers_lower(module);
  close_module(module, foreign->labels, NULL);
  if (!optimise(module, traits, error))
    return false;
  declare(module, "__start");
  EACH (char, name, foreign->wanted)
    declare(module, name);
  part_keep_names(foreign, module);
  if (!select_module(module, "__start", foreign, traits, error))
    return false;
  part_add_stubs(foreign, module, compartment->symbols.defined);
  foreign_append(foreign);
  listing_place_data(listing);
  return foreign_check_labels(listing, error);
}
