#include "front/cc/passes/locals/escape.h"

#include "front/cc/ir/services.h"
#include "front/cc/passes/locals/arguments.h"
#include "front/cc/passes/locals/blocks.h"
#include "front/cc/passes/pointers/carriers.h"
#include "front/cc/passes/variables.h"

#define NOT_KEPT "osecpu.not-kept"

// A pointer is followed with its offset in the local, or with one of these.
enum {
  UNKNOWN = -1,
  IN_LIST = -2, // it points to variable arguments, among which is the local's address
};

// An address that gets to more values than this is taken to escape.
enum { LONGEST_WALK = 3000 };

typedef struct {
  LLVMTargetDataRef layout;
  Value owner;
  int64_t size;        // of the local; -1 when it is a va_list that is followed
  GHashTable *offsets; // plus 1, by pointer
  GHashTable *lists;
  Reach reach;
  bool has_compartments;
  const GPtrArray *pointed;
} Walk;

static void follow(Walk *walk, Value pointer, int64_t offset);

static void widen(Walk *walk, Reach reach) {
  walk->reach = MAX(walk->reach, reach);
}

static void note_access(Walk *walk, int64_t offset, Value accessed) {
  if (offset < 0 ||
      offset + (int64_t)LLVMStoreSizeOfType(walk->layout, LLVMTypeOf(accessed)) > walk->size)
    widen(walk, REACH_UNPROVED);
}

static void follow_lists(Walk *walk, Value function, int64_t offset) {
  EACH_INSTRUCTION (in, function)
    if (arguments_is_list(in))
      follow(walk, in, offset);
}

// Whatever the two take each other for, a callee's parameter gets the words that stand at its
// place.
static void follow_word(Walk *walk, Value callee, int word, int64_t offset) {
  for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
    Value parameter = LLVMGetParam(callee, i);
    if ((word -= words_of_type(walk->layout, LLVMTypeOf(parameter))) >= 0)
      continue;
    if (has_named_attribute(callee, i + 1, NOT_KEPT))
      widen(walk, REACH_UNPROVED);
    else
      follow(walk, parameter, offset);
    return;
  }
  if (!word && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)))
    widen(walk, REACH_ESCAPES);
}

static void follow_argument(Walk *walk, Value callee, Value call, int index, int64_t offset) {
  Type type = LLVMGetCalledFunctionType(call);
  bool is_named = index < (int)LLVMCountParamTypes(type);
  if (is_foreign(callee) ||
      (!is_named && (offset == IN_LIST || type != LLVMGlobalGetValueType(callee)))) {
    widen(walk, REACH_ESCAPES);
  } else if (!is_named) {
    widen(walk, REACH_UNPROVED);
    follow_lists(walk, callee, IN_LIST);
  } else {
    int word = 0;
    for (int i = 0; i < index; i++)
      word += words_of_type(walk->layout, LLVMTypeOf(operand_of(call, i)));
    int words = words_of_type(walk->layout, LLVMTypeOf(operand_of(call, index)));
    while (words--)
      follow_word(walk, callee, word++, offset);
  }
}

// A guard gives its operand back, and so may an intrinsic. The runtime and the helpers keep
// nothing, but may copy what a list holds.
static void follow_built_in(Walk *walk, Value call, int64_t offset) {
  if (g_str_has_prefix(called_name(call), "osecpu."))
    follow(walk, call, offset);
  else if (offset == IN_LIST)
    widen(walk, REACH_ESCAPES);
  else if (!is_lifetime_marker(call))
    widen(walk, REACH_UNPROVED);
  if (g_str_has_prefix(called_name(call), "llvm."))
    follow(walk, call, MIN(offset, UNKNOWN));
}

static bool keeps_pointers(Value function) {
  return service_of(function) == SERVICE_TRY || service_of(function) == SERVICE_SPAWN ||
         service_of(function) == SERVICE_CLAIM ||
         g_str_has_prefix(name_of(function), BUILT_IN "exchange");
}

// A pointer to a function may have been cast, so it may lead to any whose address is taken. With
// compartments it may be another's.
static void follow_call(Walk *walk, Value call, int index, int64_t offset) {
  Value callee = LLVMGetCalledValue(call);
  if (LLVMIsAFunction(callee) ? keeps_pointers(callee)
                              : walk->has_compartments && !LLVMIsAInlineAsm(callee))
    widen(walk, REACH_ESCAPES);
  else if (LLVMIsAFunction(callee) && LLVMIsDeclaration(callee) && !is_foreign(callee))
    follow_built_in(walk, call, offset);
  else if (LLVMIsAFunction(callee))
    follow_argument(walk, callee, call, index, offset);
  else if (LLVMIsAInlineAsm(callee))
    widen(walk, REACH_UNPROVED);
  else
    for (guint i = 0; i < walk->pointed->len && walk->reach != REACH_ESCAPES; i++)
      follow_argument(walk, walk->pointed->pdata[i], call, index, offset);
}

static void follow_return(Walk *walk, Value function, int64_t offset) {
  if (function == walk->owner || has_unknown_callers(function))
    widen(walk, REACH_ESCAPES);
  else
    EACH_USE (use, function)
      follow(walk, LLVMGetUser(use), offset);
}

// Calls share the room for their variable arguments, so a list must only go forward.
static void follow_step(Walk *walk, Value gep, int64_t offset) {
  int64_t step = 0;
  if (walk->size < 0 && (!add_constant_offset(walk->layout, gep, &step) || step < 0))
    widen(walk, REACH_ESCAPES);
  if (offset >= 0 &&
      (!add_constant_offset(walk->layout, gep, &offset) || offset < 0 || offset > walk->size))
    offset = UNKNOWN;
  follow(walk, gep, offset);
}

// A difference is a number, but with this one the pointer may be derived again after LLVM's passes.
static bool is_step_from_origin(Value difference) {
  Value user = has_one_use(difference) ? LLVMGetUser(LLVMGetFirstUse(difference)) : NULL;
  return opcode_of(difference) == LLVMSub && LLVMIsAGetElementPtrInst(user) &&
         !LLVMIsInBounds(user);
}

// A variable of the local's own function may outlast the local's block.
static void follow_variable(Walk *walk, Value store) {
  EACH_USE (use, operand_of(store, 1)) {
    Value load = LLVMIsALoadInst(LLVMGetUser(use));
    if (load && function_of(store) == walk->owner)
      widen(walk, REACH_ESCAPES);
    else if (load)
      follow(walk, load, UNKNOWN);
  }
}

static void follow_use(Walk *walk, Value user, int index, int64_t offset) {
  switch (opcode_of(user)) {
  case LLVMLoad:
    note_access(walk, offset, user);
    if (offset == IN_LIST)
      follow(walk, user, UNKNOWN);
    break;
  case LLVMStore:
    if (index)
      note_access(walk, offset, operand_of(user, 0));
    else if (variables_is_shadow_store(user) && offset != IN_LIST)
      follow_variable(walk, user);
    else
      widen(walk, REACH_ESCAPES);
    break;
  case LLVMGetElementPtr: follow_step(walk, user, index ? MIN(offset, UNKNOWN) : offset); break;
  case LLVMPHI:
  case LLVMSelect:
  case LLVMFreeze: follow(walk, user, offset); break;
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMBitCast:
  case LLVMInsertValue:
  case LLVMExtractValue: follow(walk, user, MIN(offset, UNKNOWN)); break;
  case LLVMCall:
    if (index < (int)LLVMGetNumArgOperands(user))
      follow_call(walk, user, index, offset);
    break;
  case LLVMRet: follow_return(walk, function_of(user), offset); break;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMVAArg: widen(walk, REACH_ESCAPES); break;
  default:
    if (carries_operand(user, index) || (!index && is_step_from_origin(user)))
      follow(walk, user, MIN(offset, UNKNOWN));
  }
}

// A pointer that has had two offsets has an unknown one.
static void follow(Walk *walk, Value pointer, int64_t offset) {
  void *before = NULL;
  if (offset == IN_LIST ? !g_hash_table_add(walk->lists, pointer)
                        : g_hash_table_lookup_extended(walk->offsets, pointer, NULL, &before) &&
                              (!before || GPOINTER_TO_INT(before) == offset + 1))
    return;
  if (g_hash_table_size(walk->offsets) > LONGEST_WALK)
    widen(walk, REACH_ESCAPES);
  offset = before ? UNKNOWN : offset;
  if (offset != IN_LIST)
    g_hash_table_insert(walk->offsets, pointer, GINT_TO_POINTER(offset + 1));
  EACH_USE (use, pointer) {
    Value user = LLVMGetUser(use);
    for (int i = 0; i < LLVMGetNumOperands(user) && walk->reach != REACH_ESCAPES; i++)
      if (LLVMGetOperandUse(user, i) == use)
        follow_use(walk, user, i, offset);
  }
}

static bool outlasts_block(const Walk *walk, Value local) {
  g_autoptr(GPtrArray) markers = block_markers(local);
  GHashTableIter pointers;
  void *pointer;
  g_hash_table_iter_init(&pointers, walk->offsets);
  while (markers->len && g_hash_table_iter_next(&pointers, &pointer, NULL))
    if (pointer != local && LLVMIsAInstruction(pointer) && function_of(pointer) == walk->owner &&
        block_ends_before_use(markers, pointer))
      return true;
  return false;
}

GPtrArray *escape_find_pointed(const Editor *editor) {
  GPtrArray *pointed = g_ptr_array_new();
  EACH_FUNCTION (function, editor->module)
    if (is_foreign(function) || (!LLVMIsDeclaration(function) && is_address_taken(function)))
      g_ptr_array_add(pointed, function);
  return pointed;
}

static Reach reach_with(const Editor *editor, const GPtrArray *pointed, Value local,
                        GHashTable *offsets) {
  g_autoptr(GHashTable) lists = g_hash_table_new(NULL, NULL);
  Walk walk = {editor->layout, function_of(local), object_size(editor->layout, local), offsets,
               lists,          REACH_PROVED,       editor->traits.has_compartments,    pointed};
  follow(&walk, local, 0);
  return walk.reach != REACH_ESCAPES && outlasts_block(&walk, local) ? REACH_ESCAPES : walk.reach;
}

Reach reach_of(const Editor *editor, const GPtrArray *pointed, Value local) {
  g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
  return reach_with(editor, pointed, local, offsets);
}

GPtrArray *pointers_into(const Editor *editor, const GPtrArray *pointed, Value local) {
  g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
  if (reach_with(editor, pointed, local, offsets) == REACH_ESCAPES)
    return NULL;
  GPtrArray *pointers = g_ptr_array_new();
  g_ptr_array_add(pointers, local);
  for (guint i = 0; i < pointers->len; i++)
    EACH_USE (use, pointers->pdata[i])
      if (g_hash_table_remove(offsets, LLVMGetUser(use)))
        g_ptr_array_add(pointers, LLVMGetUser(use));
  return pointers;
}

bool list_escapes(const Editor *editor, const GPtrArray *pointed, Value function) {
  g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
  Walk walk = {editor->layout,
               function,
               .size = -1,
               offsets,
               .has_compartments = editor->traits.has_compartments,
               pointed};
  g_autoptr(GHashTable) lists = walk.lists = g_hash_table_new(NULL, NULL);
  follow_lists(&walk, function, UNKNOWN);
  return walk.reach == REACH_ESCAPES;
}

void escape_take_promises(Editor *editor, bool are_trusted) {
  unsigned kind = attribute_kind("nocapture");
  EACH_FUNCTION (function, editor->module)
    for (unsigned i = 1; !LLVMIsDeclaration(function) && i <= LLVMCountParams(function); i++)
      if (LLVMGetEnumAttributeAtIndex(function, i, kind)) {
        LLVMRemoveEnumAttributeAtIndex(function, i, kind);
        if (are_trusted)
          add_named_attribute(function, i, NOT_KEPT, "");
      }
}
