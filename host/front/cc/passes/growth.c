#include "front/cc/passes/growth.h"

#include "back/native/machine.h"
#include "front/cc/graph/flow.h"
#include "front/cc/ir/notes.h"
#include "front/cc/passes/checks/checks.h"
#include "front/cc/passes/checks/guard.h"
#include "front/cc/passes/loops/nests.h"
#include "front/cc/passes/products.h"

#include <string.h>

#define GROWN "osecpu.grown"

enum {
  // In instructions.
  RUNTIME_SIZE = 3000,
  LARGEST_INLINED = 400,
  LARGEST_UNROLLED = 3000, // if that saved all its cycles; less in proportion
  // In cycles.
  CALL_CYCLES = 8,
  ARGUMENT_CYCLES = 4,   // what a constant one is likely to save
  LOCAL_CYCLES = 16,     // and the address of a local, which may then need no object
  LOOP_END_CYCLES = 7,   // to set up, and for the last branch, which goes against its hint
  INNER_LOOP_CYCLES = 8, // to enter and leave one whose count is not known
  // A choice must save at least one cycle in so many of those that it touches.
  LEAST_GAIN = 12,
  // How often a function is taken to run, if it is called through a pointer or by itself.
  UNKNOWN_CALLS = 32,
};

typedef struct {
  Nests *nests;
  double runs;   // in a run of the program; 0 until known
  double cycles; // for each, without its callees
  int size;
  bool is_weighed, is_recursive, can_be_inlined;
} Function;

typedef struct {
  Value function;
  Value call; // or
  const Loop *loop;
  double saving;
  int cost;
} Choice;

typedef struct {
  const Editor *editor;
  GHashTable *functions; // Function
  GArray *choices;       // Choice
} Growth;

// About how many words it takes.
static int size_of(Value in) {
  LLVMOpcode opcode = opcode_of(in);
  if (is_note(in) || is_lifetime_marker(in) || guard_is_hiding(in) || opcode == LLVMPHI ||
      opcode == LLVMICmp || (opcode >= LLVMTrunc && opcode <= LLVMSExt) ||
      (opcode == LLVMBr && !LLVMIsConditional(in)) ||
      (opcode == LLVMGetElementPtr && LLVMIsAConstant(operand_of(in, LLVMGetNumOperands(in) - 1))))
    return 0;
  if (opcode == LLVMCall && !is_hidden_product(in))
    return g_str_has_prefix(called_name(in), "llvm.annotation") ? 0 : 1 + LLVMGetNumOperands(in);
  if (opcode == LLVMSwitch)
    return 1 + (int)LLVMGetNumSuccessors(in);
  bool is_real = kind_of(in) == LLVMFloatTypeKind || kind_of(in) == LLVMDoubleTypeKind;
  bool is_wide = kind_of(in) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(LLVMTypeOf(in)) > 32;
  if (opcode >= LLVMUDiv && opcode <= LLVMSRem)
    return 8;
  return is_real || is_wide ? 4 : opcode == LLVMSelect ? 2 : 1;
}

// What its size leaves out: the runtime's work, or a callee's.
static int cycles_of(Value in) {
  LLVMOpcode opcode = opcode_of(in);
  bool calls = opcode == LLVMCall && (!LLVMIsAFunction(LLVMGetCalledValue(in)) ||
                                      !LLVMIsDeclaration(LLVMGetCalledValue(in)));
  bool is_real =
      opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv;
  return size_of(in) + (calls || is_real || is_memory_intrinsic(in) ? 40 : 0);
}

int growth_budget(const Editor *editor) {
  int size = 0;
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      size += size_of(in);
  int spare = CODE_WORDS - RUNTIME_SIZE - size * 3 / 2;
  return editor->traits.is_frugal || editor->traits.has_compartments ? 0 : spare / 2;
}

// Nearly every instruction is one word, and calls and large constants are two or three.
bool growth_may_not_fit(LLVMModuleRef module, int instructions) {
  return LLVMGetNamedMetadata(module, GROWN, strlen(GROWN)) &&
         RUNTIME_SIZE + instructions * 6 / 5 > CODE_WORDS;
}

static void function_free(Function *function) {
  nests_free(function->nests);
  g_free(function);
}

static Function *survey(Value function) {
  Function *f = g_new(Function, 1);
  *f = (Function){nests_of(function),
                  .can_be_inlined = !has_attribute(function, "noinline") &&
                                    !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function))};
  EACH_INSTRUCTION (in, function) {
    const Block *block = nests_block(f->nests, in);
    f->size += size_of(in);
    f->cycles += block ? block->frequency * size_of(in) : 0;
    f->can_be_inlined &= !LLVMIsAAllocaInst(in) && !g_str_equal(called_name(in), "__setjmp");
  }
  return f;
}

static double runs_of(const Growth *growth, Value function) {
  Function *f = g_hash_table_lookup(growth->functions, function);
  f->is_recursive |= f->is_weighed && !f->runs;
  if (f->is_weighed)
    return f->runs;
  f->is_weighed = true;
  double runs = is_address_taken(function) ? UNKNOWN_CALLS : has_unknown_callers(function);
  EACH_USE (use, function) {
    Value call = LLVMIsACallInst(LLVMGetUser(use));
    const Function *caller =
        call ? g_hash_table_lookup(growth->functions, function_of(call)) : NULL;
    const Block *block = caller ? nests_block(caller->nests, call) : NULL;
    runs += block ? block->frequency * runs_of(growth, function_of(call)) : 0;
  }
  return f->runs = CLAMP(runs * (f->is_recursive ? UNKNOWN_CALLS : 1), 1, 1e12);
}

static bool is_local(const Editor *editor, Value pointer) {
  Value object = strip_offsets(editor->layout, pointer, &(int64_t){0});
  return guard_is_hiding(object) || LLVMIsAAllocaInst(object);
}

static void consider_call(Growth *growth, const Function *caller, Value call) {
  Value function = LLVMGetCalledValue(call);
  const Function *callee = g_hash_table_lookup(growth->functions, function);
  const Block *block = nests_block(caller->nests, call);
  if (!block || !callee || !callee->can_be_inlined || callee->is_recursive ||
      callee->size > LARGEST_INLINED ||
      LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("noinline")))
    return;
  double saving = CALL_CYCLES;
  for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++)
    saving += LLVMIsAConstant(operand_of(call, i))            ? ARGUMENT_CYCLES
              : is_local(growth->editor, operand_of(call, i)) ? LOCAL_CYCLES
                                                              : 1;
  Choice choice = {function_of(call), call, .saving = saving * block->frequency * caller->runs,
                   MAX(callee->size - size_of(call), 1)};
  if (saving * LEAST_GAIN >= callee->cycles)
    g_array_append_val(growth->choices, choice);
}

static bool is_known(GHashTable *known, Value value) {
  return LLVMIsAConstant(value) || g_hash_table_contains(known, value);
}

// Whether the instruction becomes a constant, or an offset, once those that are known have.
static bool folds(GHashTable *known, Value in) {
  LLVMOpcode opcode = opcode_of(in);
  if (opcode == LLVMLoad) {
    Value address = operand_of(in, 0), object = address;
    while (opcode_of(object) == LLVMGetElementPtr)
      object = operand_of(object, 0);
    return is_known(known, address) && LLVMIsAGlobalVariable(object) &&
           LLVMIsGlobalConstant(object);
  }
  bool is_pure = (opcode >= LLVMAdd && opcode <= LLVMXor) || opcode == LLVMICmp ||
                 (opcode >= LLVMGetElementPtr && opcode <= LLVMSExt) || opcode == LLVMSelect ||
                 (opcode == LLVMBr && LLVMIsConditional(in)) || opcode == LLVMSwitch ||
                 is_check(in);
  for (int i = opcode == LLVMGetElementPtr; is_pure && i < LLVMGetNumOperands(in); i++)
    is_pure = is_known(known, operand_of(in, i)) || LLVMValueIsBasicBlock(operand_of(in, i));
  return is_pure;
}

static bool steps_by_constant(Value phi, Value next) {
  return (LLVMIsABinaryOperator(next) || LLVMIsAGetElementPtrInst(next)) &&
         operand_of(next, 0) == phi && LLVMGetNumOperands(next) == 2 &&
         LLVMIsAConstant(operand_of(next, 1));
}

static GHashTable *counters_of(const Nests *nests, const Loop *loop, Value counter) {
  GHashTable *known = g_hash_table_new(NULL, NULL);
  g_hash_table_add(known, counter);
  for (Value phi = LLVMGetFirstInstruction(nests_source(nests, loop->header)); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    if (steps_by_constant(phi, nests_incoming(nests, phi, loop->latch)) &&
        (kind_of(phi) == LLVMPointerTypeKind ||
         LLVMIsAConstant(nests_incoming(nests, phi, loop->preheader))))
      g_hash_table_add(known, phi);
  return known;
}

// Whether an inner loop starts or ends at what is known, and so could then be unrolled too.
static bool becomes_counted(const Nests *nests, const Loop *inner, GHashTable *known) {
  Value last = inner->latch ? LLVMGetBasicBlockTerminator(nests_source(nests, inner->latch)) : NULL;
  Value test = last && LLVMIsABranchInst(last) && LLVMIsConditional(last)
                   ? LLVMIsAICmpInst(LLVMGetCondition(last))
                   : NULL;
  for (int i = 0; test && i < 2; i++) {
    Value counter = operand_of(test, i);
    counter = LLVMIsABinaryOperator(counter) ? operand_of(counter, 0) : counter;
    if (is_known(known, operand_of(test, !i)) && LLVMIsAPHINode(counter) &&
        nests_block(nests, counter) == inner->header &&
        is_known(known, nests_incoming(nests, counter, inner->preheader)))
      return !nests_count(nests, inner).trips;
  }
  return false;
}

static void consider_loop(Growth *growth, const Function *f, Value function, const Loop *loop) {
  Count count = nests_count(f->nests, loop);
  if (!count.trips || nests_has_unrolling(growth->editor, f->nests, loop))
    return;
  g_autoptr(GHashTable) known = counters_of(f->nests, loop, count.counter);
  double size = 0, cycles = 0, saving = loop->header->frequency * LOOP_END_CYCLES / count.trips;
  EACH (Block, block, loop->blocks) {
    if (block->loop != loop && block->loop->header == block &&
        becomes_counted(f->nests, block->loop, known))
      saving += block->frequency * INNER_LOOP_CYCLES;
    // Behind a test that is known, each copy keeps only the way that it takes.
    bool is_chosen =
        block != loop->header &&
        is_known(known, LLVMGetBasicBlockTerminator(nests_source(f->nests, block->dominator)));
    double share = is_chosen ? MIN(block->frequency / loop->header->frequency, 1) : 1;
    for (Value in = LLVMGetFirstInstruction(nests_source(f->nests, block)); in;
         in = LLVMGetNextInstruction(in)) {
      cycles += block->frequency * cycles_of(in);
      if (!is_note(in) && folds(known, in))
        g_hash_table_add(known, in);
      if (!is_known(known, in))
        size += share * size_of(in);
      else if (LLVMIsATerminatorInst(in) && block != loop->latch)
        saving += block->frequency * 3 * size_of(in); // and its wrong hints
      else if (LLVMIsAGetElementPtrInst(in) && is_local(growth->editor, operand_of(in, 0)))
        saving += block->frequency * 2; // the local may then go to registers
      else // a counter and its test cost little once a few iterations share them
        saving += block->frequency * size_of(in) * (LLVMIsALoadInst(in) ? 2 : 0.4);
    }
  }
  Choice choice = {function, .loop = loop, saving * f->runs, (int)MAX(size * (count.trips - 1), 1)};
  if (choice.cost * cycles <= LARGEST_UNROLLED * MIN(saving, cycles) &&
      saving * LEAST_GAIN >= cycles)
    g_array_append_val(growth->choices, choice);
}

static int by_yield(const void *a, const void *b) {
  const Choice *first = a, *second = b;
  double difference = second->saving / second->cost - first->saving / first->cost;
  return (difference > 0) - (difference < 0);
}

// One change would copy the other, which has not been paid for.
static bool nests_with(const Growth *growth, const Choice *a, const Choice *b) {
  if (a->call && LLVMGetCalledValue(a->call) == b->function)
    return true;
  const Function *f = g_hash_table_lookup(growth->functions, a->function);
  return a->loop && a->function == b->function &&
         loop_holds(a->loop, b->loop ? b->loop->header : nests_block(f->nests, b->call));
}

static GHashTable *take_best(const Growth *growth, int *budget) {
  GHashTable *changed = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) taken = g_ptr_array_new();
  g_array_sort(growth->choices, by_yield);
  for (guint i = 0; i < growth->choices->len; i++) {
    Choice *choice = &g_array_index(growth->choices, Choice, i);
    bool is_taken = choice->cost <= *budget && choice->saving >= choice->cost;
    EACH (Choice, other, taken)
      is_taken =
          is_taken && !nests_with(growth, choice, other) && !nests_with(growth, other, choice);
    if (!is_taken)
      continue;
    const Function *f = g_hash_table_lookup(growth->functions, choice->function);
    if (choice->loop)
      nests_set_unrolling(growth->editor, f->nests, choice->loop, 0);
    else
      LLVMAddCallSiteAttribute(
          choice->call, LLVMAttributeFunctionIndex,
          LLVMCreateEnumAttribute(growth->editor->context, attribute_kind("alwaysinline"), 0));
    *budget -= choice->cost;
    g_ptr_array_add(taken, choice);
    g_hash_table_add(changed, choice->function);
  }
  if (taken->len)
    LLVMGetOrInsertNamedMetadata(growth->editor->module, GROWN, strlen(GROWN));
  return changed;
}

GHashTable *growth_choose(const Editor *editor, int *budget) {
  g_autoptr(GHashTable) functions =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)function_free);
  g_autoptr(GArray) choices = g_array_new(false, false, sizeof(Choice));
  Growth growth = {editor, functions, choices};
  EACH_FUNCTION (function, editor->module)
    if (!LLVMIsDeclaration(function))
      g_hash_table_insert(functions, function, survey(function));
  EACH_FUNCTION (function, editor->module)
    if (!LLVMIsDeclaration(function))
      runs_of(&growth, function);
  EACH_FUNCTION (function, editor->module) {
    const Function *f = g_hash_table_lookup(functions, function);
    if (!f || has_attribute(function, "optsize") || has_attribute(function, "optnone"))
      continue;
    EACH (Loop, loop, f->nests->graph->loops)
      consider_loop(&growth, f, function, loop);
    EACH_INSTRUCTION (in, function)
      if (LLVMIsACallInst(in) && is_exact_call(in))
        consider_call(&growth, f, in);
  }
  return take_best(&growth, budget);
}
