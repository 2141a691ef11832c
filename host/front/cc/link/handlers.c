#include "front/cc/link/handlers.h"

#include "front/cc/graph/graph.h"
#include "front/cc/ir/services.h"

// Strings are formatted and parsed by the streams' own code, which these lead to. After the last
// two the program has failed anyway.
static const char *const harmless[] = {
    "vsnprintf",       "vswprintf", "__peek_at_stream", "__take_from_stream", "abort",
    "__assert_failed", NULL};

typedef struct {
  GHashTable *seen;
  GPtrArray *handlers;
  bool is_unsure; // there may be others
} Search;

static void find_functions(Search *search, Value value);

static void find_stored(Search *search, Value place) {
  search->is_unsure |=
      !LLVMIsAAllocaInst(place) &&
      !(LLVMIsAGlobalVariable(place) && LLVMGetLinkage(place) == LLVMInternalLinkage &&
        LLVMIsNull(LLVMGetInitializer(place)));
  EACH_USE (use, place) {
    Value user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && operand_of(user, 1) == place)
      find_functions(search, operand_of(user, 0));
    else
      search->is_unsure |= !LLVMIsALoadInst(user);
  }
}

static void find_passed(Search *search, Value parameter) {
  Value function = LLVMGetParamParent(parameter);
  search->is_unsure |= has_unknown_callers(function);
  int index = 0;
  while (LLVMGetParam(function, index) != parameter)
    index++;
  EACH_USE (use, function) {
    Value call = LLVMGetUser(use);
    if (is_exact_call(call) && LLVMGetCalledValue(call) == function)
      find_functions(search, operand_of(call, index));
  }
}

// Follows a pointer back, through parameters and plain variables, to the functions that it may be.
static void find_functions(Search *search, Value value) {
  if (!g_hash_table_add(search->seen, value))
    return;
  if (LLVMIsAFunction(value))
    g_ptr_array_add(search->handlers, value);
  else if (LLVMIsAArgument(value))
    find_passed(search, value);
  else if (LLVMIsALoadInst(value))
    find_stored(search, operand_of(value, 0));
  else if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value))
    for (int i = LLVMIsASelectInst(value) != NULL; i < LLVMGetNumOperands(value); i++)
      find_functions(search, operand_of(value, i));
  else
    search->is_unsure |= !LLVMIsNull(value);
}

static const char *what_is_refused(Value function) {
  if (g_str_equal(name_of(function), "vfscanf") || g_str_equal(name_of(function), "vfwscanf"))
    return "reads a stream";
  if (g_regex_match_simple("^__atomic_(?!is_lock_free)", name_of(function), G_REGEX_RAW, 0))
    return "takes a lock";
  switch (service_of(function)) {
  case SERVICE_SYSTEM: return "makes a system call";
  case SERVICE_ALLOCATE:
  case SERVICE_ALLOCATE_ALIGNED:
  case SERVICE_RESIZE:
  case SERVICE_FREE: return "uses the heap";
  case SERVICE_WAIT: return "waits";
  default: return NULL;
  }
}

// Leaves the calls that lead there in `chain`.
static const char *find_refused(Value function, GHashTable *seen, GPtrArray *chain) {
  if (!g_hash_table_add(seen, function) || g_strv_contains(harmless, name_of(function)))
    return NULL;
  const char *what = what_is_refused(function);
  if (what)
    return what;
  EACH_INSTRUCTION (in, function) {
    if (!LLVMIsACallInst(in) || !LLVMIsAFunction(LLVMGetCalledValue(in)))
      continue;
    g_ptr_array_add(chain, in);
    if ((what = find_refused(LLVMGetCalledValue(in), seen, chain)))
      break;
    g_ptr_array_set_size(chain, (int)chain->len - 1);
  }
  return what;
}

// The library has no lines, so the chain ends where it is entered.
static bool refuse(Value handler, const GPtrArray *chain, const char *what, GError **error) {
  g_autoptr(GString) calls = g_string_new(name_of(handler));
  Value last = handler;
  EACH (struct LLVMOpaqueValue, call, chain)
    if (LLVMGetDebugLocLine(call) || !call_index)
      g_string_append_printf(calls, " -> %s", called_name(last = call));
  return fail_near(error, last, "a handler may not call '%s', which %s: %s", called_name(last),
                   what, calls->str);
}

// Returns whether those are all.
static bool find_handlers(LLVMModuleRef module, GPtrArray *handlers) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search search = {seen, .handlers = handlers};
  EACH_FUNCTION (function, module)
    if (service_of(function) == SERVICE_HANDLE)
      EACH_USE (use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)) && LLVMGetNumArgOperands(LLVMGetUser(use)) == 2)
          find_functions(&search, operand_of(LLVMGetUser(use), 1));
  return !search.is_unsure;
}

bool handlers_check(LLVMModuleRef module, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) handlers = g_ptr_array_new(), chain = g_ptr_array_new();
  find_handlers(module, handlers);
  EACH (struct LLVMOpaqueValue, handler, handlers) {
    const char *what = find_refused(handler, seen, chain);
    if (what)
      return refuse(handler, chain, what, error);
  }
  return true;
}

// `seen` has types as well as functions.
static void add_of_type(LLVMModuleRef module, Type type, GHashTable *seen, GPtrArray *pointed) {
  if (g_hash_table_add(seen, type))
    EACH_FUNCTION (function, module)
      if (LLVMGlobalGetValueType(function) == type && is_address_taken(function))
        g_ptr_array_add(pointed, function);
}

static void add_pointed_from(Value function, GHashTable *seen, GPtrArray *pointed) {
  if (!g_hash_table_add(seen, function))
    return;
  EACH_INSTRUCTION (in, function) {
    Value callee = LLVMIsACallInst(in) ? LLVMGetCalledValue(in) : NULL;
    if (LLVMIsAFunction(callee))
      add_pointed_from(callee, seen, pointed);
    else if (callee && !LLVMIsAInlineAsm(callee))
      add_of_type(LLVMGetGlobalParent(function), LLVMGetCalledFunctionType(in), seen, pointed);
  }
}

void handlers_mark(LLVMModuleRef module) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) pointed = g_ptr_array_new();
  Type nothing = LLVMVoidTypeInContext(LLVMGetModuleContext(module));
  if (!find_handlers(module, pointed))
    add_of_type(module, LLVMFunctionType(nothing, NULL, 0, false), seen, pointed);
  EACH (struct LLVMOpaqueValue, function, pointed) {
    add_named_attribute(function, LLVMAttributeFunctionIndex, FOR_HANDLERS, "");
    add_pointed_from(function, seen, pointed);
  }
}
