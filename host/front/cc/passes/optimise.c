#include "front/cc/passes/optimise.h"

#include "front/cc/ir/services.h"
#include "front/cc/ir/versions.h"
#include "front/cc/passes/checks/checks.h"
#include "front/cc/passes/checks/guard.h"
#include "front/cc/passes/checks/string_calls.h"
#include "front/cc/passes/checks/subscripts.h"
#include "front/cc/passes/checks/zeros.h"
#include "front/cc/passes/growth.h"
#include "front/cc/passes/inlining.h"
#include "front/cc/passes/locals/arguments.h"
#include "front/cc/passes/locals/blocks.h"
#include "front/cc/passes/locals/escape.h"
#include "front/cc/passes/locals/loans.h"
#include "front/cc/passes/locals/locals.h"
#include "front/cc/passes/loops/bytes.h"
#include "front/cc/passes/loops/counters.h"
#include "front/cc/passes/loops/recursion.h"
#include "front/cc/passes/loops/tangle.h"
#include "front/cc/passes/loops/unroll.h"
#include "front/cc/passes/lower/atomics.h"
#include "front/cc/passes/lower/calls.h"
#include "front/cc/passes/lower/crossings.h"
#include "front/cc/passes/lower/lower.h"
#include "front/cc/passes/pointers/origins.h"
#include "front/cc/passes/products.h"
#include "front/cc/passes/runner.h"
#include "front/cc/passes/variables.h"

#include <llvm-c/Support.h>

// In instructions. Recursions are unfolded further only after the passes on loops, which are slow
// on deep nests.
enum { LARGEST_UNFOLDED_EARLY = 130, LARGEST_UNFOLDED = 200 };
enum { GROWTH_ROUNDS = 4 };

// Common instructions are neither hoisted nor sunk, since they would lose their source lines.
#define TIDY "simplifycfg<switch-range-to-icmp>"
#define LOOPS                                                                                      \
  "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm,"       \
  "simple-loop-unswitch)," TIDY "," INSTCOMBINE ",loop(indvars,loop-deletion,loop-unroll-full)"
#define INLINING(loops)                                                                            \
  "cgscc(inline,function-attrs,function(sroa,early-cse<memssa>,jump-threading," TIDY               \
  "," INSTCOMBINE ",tailcallelim,reassociate," loops "instsimplify," TIDY                          \
  ")),deadargelim,globaldce"

static const char unfolding[] =
    "always-inline,globaldce,function(" TIDY ",early-cse," INSTCOMBINE "," TIDY ")";

// LLVM takes these only through its command line, which is the whole process's.
void optimise_set_up(void) {
  static const char *const options[] = {"osecpu-cc",
                                        NOTES_AS_INSTRUCTIONS "-inlinedefault-threshold=350",
                                        "-unroll-partial-threshold=72",
                                        "-unroll-max-count=4",
                                        "-phi-node-folding-threshold=0",
                                        "-two-entry-phi-node-folding-threshold=1",
                                        "-speculate-one-expensive-inst=false"};
  static gsize done;
  if (g_once_init_enter(&done)) {
    LLVMParseCommandLineOptions(G_N_ELEMENTS(options), options, NULL);
    g_once_init_leave(&done, 1);
  }
}

// clang's layout is that of the x86, for which LLVM would compute in bytes and halves.
static void prefer_words(LLVMModuleRef module) {
  g_autoptr(GString) layout = g_string_new(LLVMGetDataLayoutStr(module));
  g_string_replace(layout, "-n8:16:32", "-n32", 1);
  LLVMSetDataLayout(module, layout->str);
}

static void set_attributes(LLVMModuleRef module, bool for_size) {
  EACH_FUNCTION (function, module) {
    if (for_size && !LLVMIsDeclaration(function)) {
      remove_attribute(function, "optnone");
      add_attribute(function, LLVMAttributeFunctionIndex, "optsize", 0);
    }
    if (has_attribute(function, "optsize"))
      add_attribute(function, LLVMAttributeFunctionIndex, "minsize", 0);
    if (involves_contexts(function))
      remove_attribute(function, "nocallback");
    else if (g_str_has_prefix(name_of(function), BUILT_IN))
      add_attribute(function, LLVMAttributeFunctionIndex, "nocallback", 0);
  }
}

// A function may shrink back to its size, so the passes are counted too.
static void unfold_recursions(Editor *editor, int largest) {
  for (int pass = 0; pass < 4 && recursion_unfold(editor, largest); pass++)
    run_passes(editor->module, unfolding);
}

// Drops what LLVM has just made needless, and prepares for its next passes.
static void review(Editor *editor) {
  checks_drop_proved(editor);
  guard_review(editor);
  variables_note_stores(editor);
  locals_keep_words_whole(editor);
  products_hide(editor);
}

// A global whose address goes nowhere is changed by no store through a pointer. But LLVM would also
// drop a store to it before a call that does not read it, though that call may trap.
static void run_knowing_globals(Editor *editor, GHashTable *functions, const char *passes) {
  g_autofree char *all =
      g_strconcat(goes_on_after_traps(editor->traits)
                      ? ""
                      : "invalidate<globals-aa>,require<globals-aa>,function(invalidate<aa>),",
                  passes, NULL);
  run_unless_tangled(editor->module, functions, all);
}

// Each round may make the loops and calls inside the last one's worth it.
static void grow(Editor *editor) {
  int budget = growth_budget(editor);
  for (int round = 0; round < GROWTH_ROUNDS && budget > 0; round++) {
    g_autoptr(GHashTable) changed = growth_choose(editor, &budget);
    if (!g_hash_table_size(changed))
      break;
    run_unless_tangled(
        editor->module, changed,
        "always-inline,globaldce,function(loop(loop-unroll-full),early-cse," INSTCOMBINE "," TIDY
        ")");
    review(editor);
    run_knowing_globals(editor, changed,
                        "function(sroa,gvn,sccp," INSTCOMBINE
                        ",jump-threading,correlated-propagation,adce,dse," LOOPS "," TIDY
                        "," INSTCOMBINE ")");
  }
}

void check_source(LLVMModuleRef module) {
  g_auto(Editor) editor = editor_of(module);
  checks_distrust_promises(&editor);
  subscripts_check(&editor);
  string_calls_check(&editor);
  calls_add_jump_records(&editor);
  escape_take_promises(&editor, false);
}

// From here on, every local, argument and result has a value.
static void define_everything(Editor *editor) {
  calls_match_callees(editor);
  if (editor->traits.has_compartments)
    crossings_copy_structures(editor);
  arguments_copy_by_value(editor);
  arguments_open_lists(editor);
  locals_align_to_words(editor);
  zeros_fill(editor);
  blocks_untangle(editor);
}

// From here on, an access that is not proved safe can be neither dropped nor folded.
static void guard_accesses(Editor *editor) {
  recursion_keep_endless(editor);
  escape_take_promises(editor, true);
  guard_pure_calls(editor);
  guard_all(editor);
}

// From here on, a word that may hold a pointer is only moved, and arithmetic sees only its bits.
static void separate_origins(Editor *editor) {
  bytes_widen_loops(editor);
  origins_separate(editor);
  locals_keep_words_whole(editor);
  run_at_every_level(editor->module, "function(sroa)");
}

// From here on, no address is used after its local has ended, unless that is an object and dies.
static void end_locals(Editor *editor) {
  locals_place_escaping(editor);
  guard_all(editor);
}

// Nothing is inlined into a function that the passes skip, so with a tangled one all loops wait.
static void run_early_passes(LLVMModuleRef module) {
  run_passes(module, "function(" TIDY ",sroa,early-cse),ipsccp,globalopt");
  bool loops_wait = has_tangled_function(module);
  run_passes(module, loops_wait ? INLINING("") : INLINING(LOOPS ","));
  if (loops_wait)
    run_unless_tangled(module, NULL, "function(" LOOPS ")");
}

static void run_late_passes(Editor *editor) {
  LLVMModuleRef module = editor->module;
  run_passes(module, "globalopt,function(sroa),ipsccp");
  run_knowing_globals(editor, NULL,
                      "function(gvn,sccp,bdce," INSTCOMBINE
                      ",jump-threading,correlated-propagation,adce,memcpyopt,dse,"
                      "dfa-jump-threading," LOOPS ")");
  run_passes(module,
             "function(lower-constant-intrinsics,"
             "simplifycfg<switch-range-to-icmp;switch-to-lookup;forward-switch-cond>," INSTCOMBINE
             "),globaldce,constmerge");
}

// LLVM's own work, which keeps all of the above. Loads are loosened last, and stay checked.
static void simplify(Editor *editor) {
  review(editor);
  inlining_restrain(editor);
  run_early_passes(editor->module);
  unfold_recursions(editor, LARGEST_UNFOLDED_EARLY);
  counters_narrow(editor);
  review(editor);
  run_late_passes(editor);
  grow(editor);
  unfold_recursions(editor, LARGEST_UNFOLDED);
  checks_end_watches(editor);
  review(editor);
  guard_loosen(editor);
  run_passes(editor->module, "function(sroa)");
  run_knowing_globals(editor, NULL, "function(loop-mssa(licm),gvn)");
  guard_remove(editor);
  products_show(editor);
  checks_drop_proved(editor);
  run_passes(editor->module, "function(" TIDY ")");
  unroll_choose_loops(editor);
  run_unless_tangled(editor->module, NULL,
                     "function(div-rem-pairs,loop-unroll<runtime;partial;no-peeling>)");
  run_passes(editor->module, "function(instsimplify," TIDY ",loop-simplify)");
}

// No pass of LLVM's runs after this. Each pointer is one step from its origin, and each local and
// operation is in a form that selection has a rule for.
static void lower(Editor *editor) {
  arguments_pack(editor);
  if (editor->traits.has_compartments)
    crossings_pack_wide_calls(editor);
  locals_delay_zeros(editor);
  lower_operations(editor);
  origins_restore(editor);
  locals_place_rest(editor);
  lower_operations(editor); // the zeros of locals from pools
}

bool optimise(LLVMModuleRef module, Traits traits, GError **error) {
  run_passes(module, "globaldce");
  g_auto(Editor) editor = editor_of(module);
  editor.traits = traits;
  atomics_lower(&editor);
  set_attributes(module, traits.for_size);
  define_everything(&editor);
  guard_accesses(&editor);
  variables_prepare(&editor);
  tangle_drop_empty_blocks(&editor);
  g_autoptr(GPtrArray) held = variables_hold_globals(&editor);
  run_at_every_level(module,
                     "function(mem2reg,lower-expect,lower-constant-intrinsics," LOWER_ATOMIC ")");
  if (!loans_end_with_calls(&editor, error))
    return false;
  separate_origins(&editor);
  end_locals(&editor);
  g_autofree char *layout = g_strdup(LLVMGetDataLayoutStr(module));
  prefer_words(module);
  simplify(&editor);
  LLVMSetDataLayout(module, layout);
  variables_release_globals(held);
  lower(&editor);
  variables_keep_addresses(&editor);
  return true;
}
