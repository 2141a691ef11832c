#include "front/cc/select/call.h"

#include "front/cc/graph/build.h"
#include "front/cc/ir/services.h"
#include "front/cc/select/entries.h"
#include "front/cc/select/unit.h"
#include "front/cc/select/value.h"
#include <string.h>

static Node *numbered(Selector *s, Kind kind, int number) {
  Node *node = node_add(s->graph, kind, 0, NULL);
  node->value = number;
  return node;
}

static Node *parameter(Selector *s, int number) {
  if (number < REGISTER_ARGUMENTS)
    return numbered(s, N_PARAMETER, number);
  Node *node = numbered(s, N_GET, 4 * (number - REGISTER_ARGUMENTS));
  node->type = TYPE_SINT32;
  return node;
}

static int parameter_words(const Unit *unit, Value function) {
  int words = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    words += words_of_type(unit->layout, LLVMTypeOf(LLVMGetParam(function, i)));
  return LLVMIsDeclaration(function) ? 0 : words;
}

// A pointer to a function may have been cast. So a call through one passes, and a function that has
// one returns, as many words as any could look for, or they would find old ones.
void select_widest_call(Unit *unit) {
  EACH_FUNCTION (function, unit->module) {
    if (is_address_taken(function))
      unit->most_parameters = MAX(unit->most_parameters, parameter_words(unit, function));
    EACH_INSTRUCTION (in, function)
      if (LLVMIsACallInst(in) && !is_exact_call(in) && LLVMGetFirstUse(in))
        unit->most_results = CLAMP(words_of_type(unit->layout, LLVMTypeOf(in)), unit->most_results,
                                   REGISTER_ARGUMENTS);
  }
  if (unit->traits.has_compartments)
    unit->most_parameters = MIN(unit->most_parameters, MOST_CROSSING_ARGUMENTS);
}

void select_parameters(Selector *s) {
  int number = 0;
  for (unsigned i = 0; i < LLVMCountParams(s->function); i++) {
    Value value = LLVMGetParam(s->function, i);
    Words words = {.count = words_in(s, LLVMTypeOf(value))};
    if (words.count > MOST_WORDS) {
      unsupported(s, "the type of a parameter");
      return;
    }
    for (int word = 0; word < words.count; word++)
      words.word[word] = parameter(s, number++);
    remember(s, value, words);
  }
  if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(s->function)))
    s->variable_arguments = parameter(s, number);
}

static Words results_of(Selector *s, Node *call, int count) {
  if (count > REGISTER_ARGUMENTS)
    return unsupported(s, "a result of this size");
  call->callee.clobbers |= argument_registers(call->count);
  Words words = {.count = count};
  for (int i = 0; i < count; i++)
    words.word[i] = numbered(s, N_RESULT, i);
  return words;
}

Words select_service(Selector *s, Service service, Words arguments, int results) {
  Node *call = node_add(s->graph, N_SERVICE, arguments.count, arguments.word);
  call->mode = service;
  call->callee.clobbers = argument_registers(service_results(service));
  if (service == SERVICE_SYSTEM)
    call->callee.clobbers |= (Registers)1 << SYSTEM_BYTES | (Registers)1 << SYSTEM_NUMBERS;
  if (service_acts_as_call(service)) // the library keeps each in a function of its own
    call->callee = (Callee){.clobbers = ALL_REGISTERS & ~((Registers)1 << STANDARD_RETURN_REGISTER),
                            .uses_frame = true};
  return results_of(s, call, results);
}

static Words select_built_in(Selector *s, Value call, const char *name) {
  Words arguments = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    append_words(&arguments, words_of(s, operand_of(call, (int)i)));
  if (g_str_equal(name, "arguments") && s->variable_arguments)
    return one_word(s->variable_arguments);
  if (g_str_equal(name, "check") && arguments.count == 1) {
    Test test = test_for_branch(s->graph, test_of(s->graph, arguments.word[0]));
    node_add(s->graph, N_CHECK, 2, (Node *[]){test.a, test.b})->mode = test.condition;
    return arguments;
  }
  if (g_str_equal(name, "apart") && arguments.count == 2)
    return one_word(node_add(s->graph, N_APART, 2, arguments.word));
  if (g_str_has_prefix(name, "rotate_") && arguments.count == 2)
    return one_word(build(s->graph, g_str_equal(name, "rotate_left") ? N_ROL : N_ROR,
                          arguments.word[0], arguments.word[1]));
  if (g_str_equal(name, "return_address"))
    return one_word(numbered(s, N_RETURN_ADDRESS, 0));
  if (g_str_equal(name, "leap") && arguments.count == 2) { // it does not return
    node_add(s->graph, N_LEAP, 2, arguments.word);
    return arguments;
  }
  Service service = service_of(LLVMGetCalledValue(call));
  if (service < SERVICE_COUNT && arguments.count <= REGISTER_ARGUMENTS + 2)
    return select_service(s, service, arguments, words_in(s, LLVMTypeOf(call)));
  return unsupported(s, called_name(call));
}

// Such a statement only holds the optimiser back. LLVM 16 shows its text only by printing it.
static bool is_empty_assembly(Value call) {
  char *text = LLVMPrintValueToString(LLVMGetCalledValue(call));
  bool is_empty = kind_of(call) == LLVMVoidTypeKind && strstr(text, " \"\", \"");
  LLVMDisposeMessage(text);
  return is_empty;
}

// The upper bits of a narrow value are not for another compartment to see.
static Words passed_words(Selector *s, Value value, bool may_cross) {
  return may_cross && kind_of(value) == LLVMIntegerTypeKind ? extended(s, value, false)
                                                            : words_of(s, value);
}

Words select_call(Selector *s, Value in) {
  Value callee = LLVMGetCalledValue(in);
  if (LLVMIsAInlineAsm(callee) && !is_empty_assembly(in))
    return unsupported(s, "inline assembly");
  if (LLVMIsAInlineAsm(callee)) {
    node_add(s->graph, N_FENCE, 0, NULL);
    return (Words){0};
  }
  if (g_str_has_prefix(called_name(in), BUILT_IN))
    return select_built_in(s, in, called_name(in) + strlen(BUILT_IN));
  if (g_str_has_prefix(called_name(in), "llvm."))
    return unsupported(s, called_name(in));
  bool is_direct = LLVMIsAFunction(callee) && !is_import(callee);
  g_autoptr(GPtrArray) inputs = g_ptr_array_new();
  for (unsigned i = 0; i < LLVMGetNumArgOperands(in); i++) {
    Words words =
        passed_words(s, operand_of(in, (int)i), !is_direct && s->unit->indirect.is_invoked);
    for (int word = 0; word < words.count; word++)
      g_ptr_array_add(inputs, words.word[word]);
  }
  while ((int)inputs->len <
         (LLVMIsAFunction(callee) ? parameter_words(s->unit, callee) : s->unit->most_parameters))
    g_ptr_array_add(inputs, constant(s, 0));
  if (!is_direct)
    g_ptr_array_add(inputs, word_of(s, callee));
  Node *call = node_add(s->graph, N_CALL, (int)inputs->len, (Node **)inputs->pdata);
  call->callee = is_direct ? symbol_of(s->unit, callee)->callee : s->unit->indirect;
  s->graph->at->recurses |= callee == s->function;
  if (!is_direct)
    call->callee.clobbers |= (Registers)1 << INDIRECT_TARGET;
  return results_of(s, call, words_in(s, LLVMTypeOf(in)));
}

void select_return(Selector *s, Value in) {
  Words words = LLVMGetNumOperands(in)
                    ? passed_words(s, operand_of(in, 0), is_entered(s->unit, s->function))
                    : (Words){0};
  if (words.count > REGISTER_ARGUMENTS)
    unsupported(s, "a result of this size");
  while (words.count < s->unit->most_results &&
         (is_address_taken(s->function) || is_entered(s->unit, s->function)))
    words.word[words.count++] = constant(s, 0);
  node_add(s->graph, N_RETURN, words.count, words.word);
}
