// Integers flow along the edges of one graph, whose nodes are values and places in memory. A place
// is a variable or a field whose address is not taken; all other memory is one place.
#include "front/cc/passes/pointers/carriers.h"

#include "front/cc/passes/checks/guard.h"

#include <string.h>

typedef struct {
  GPtrArray *to, *from; // Node
  bool is_place;
  bool is_cast, is_carrier; // a cast pointer gets here: without passing through memory, or at all
  bool is_wanted;           // it may be cast to a pointer
  bool is_scaled;           // a product or a quotient

  // Of a place
  bool is_variable, is_exposed, has_pointers, has_reals;
  bool is_copied; // a word that memcpy reads or writes
  Type union_type;
} Node;

struct Carriers {
  LLVMTargetDataRef layout;
  GHashTable *nodes;  // by value. A function stands for its result, and a variable for its place.
  GHashTable *fields; // a list of nodes for each structure
  GHashTable *pointer_unions; // the types in which the program keeps a pointer
  GHashTable *lists;          // the addresses at which va_arg reads
  GPtrArray *all, *shared_loads;
  Node *shared_stores;
  Node *memory, *variable_arguments, *indirect_arguments, *indirect_results;
};

static void free_node(void *pointer) {
  Node *node = pointer;
  g_ptr_array_unref(node->to);
  g_ptr_array_unref(node->from);
  g_free(node);
}

static Node *new_node(const Carriers *c, bool is_place) {
  Node *node = g_new(Node, 1);
  *node = (Node){g_ptr_array_new(), g_ptr_array_new(), .is_place = is_place};
  g_ptr_array_add(c->all, node);
  return node;
}

static Node *node_for(const Carriers *c, Value key, bool is_place) {
  Node *node = g_hash_table_lookup(c->nodes, key);
  if (!node)
    g_hash_table_insert(c->nodes, key, node = new_node(c, is_place));
  return node;
}

static void connect(Node *from, Node *to) {
  g_ptr_array_add(from->to, to);
  g_ptr_array_add(to->from, from);
}

static bool names_no_object(Value mask) {
  return LLVMIsAConstantInt(mask) && LLVMGetIntTypeWidth(LLVMTypeOf(mask)) <= 64 &&
         !(LLVMConstIntGetZExtValue(mask) >> OSE_ADDRESS_BITS);
}

bool carries_operand(Value operation, int index) {
  if (!can_carry(operand_of(operation, index)) && opcode_of(operation) != LLVMExtractValue)
    return false;
  if (g_str_has_prefix(called_name(operation), "llvm.")) // such as an addition with overflow
    return kind_of(operation) != LLVMVoidTypeKind;
  if (!can_carry(operation))
    return false;
  switch (opcode_of(operation)) {
  case LLVMSub: return !index && opcode_of(operand_of(operation, 1)) != LLVMPtrToInt;
  case LLVMAnd: return !names_no_object(operand_of(operation, !index));
  case LLVMMul:
    return !LLVMIsAConstantInt(operand_of(operation, !index)) ||
           names_no_object(operand_of(operation, !index));
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMShl ... LLVMAShr: return !index;
  case LLVMAdd:
  case LLVMOr:
  case LLVMXor:
  case LLVMTrunc ... LLVMSExt:
  case LLVMFreeze:
  case LLVMExtractValue:
  case LLVMSelect:
  case LLVMPHI: return true;
  default: return false;
  }
}

static Node *node_of(const Carriers *c, Value value) {
  Node *node = g_hash_table_lookup(c->nodes, value);
  if (node)
    return node;
  node = node_for(c, value, false);
  for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
    if (carries_operand(value, i))
      connect(node_of(c, operand_of(value, i)), node);
  return node;
}

static Type union_in(Type type) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return is_union(type) ? type : NULL;
}

static Node *field_of(const Carriers *c, Type structure, guint index) {
  GPtrArray *fields = g_hash_table_lookup(c->fields, structure);
  if (!fields)
    g_hash_table_insert(c->fields, structure, fields = g_ptr_array_new());
  while (fields->len <= index)
    g_ptr_array_add(fields, new_node(c, true));
  return fields->pdata[index];
}

// A first field has its structure's address, so it counts as the place of the whole.
static Node *own_place(const Carriers *c, Value address) {
  for (; opcode_of(address) == LLVMGetElementPtr || guard_is_hiding(address);
       address = operand_of(address, 0)) {
    Node *field = NULL;
    Type type = NULL;
    for (int i = 1; !guard_is_hiding(address) && i < LLVMGetNumOperands(address); i++) {
      Type outer = type;
      if (gep_term(c->layout, address, i, &type).offset && i > 1 &&
          LLVMGetTypeKind(outer) == LLVMStructTypeKind) {
        field = field_of(c, outer, (guint)constant_of(operand_of(address, i)));
        field->union_type = union_in(type);
      }
    }
    if (field)
      return field;
  }
  if (!LLVMIsAAllocaInst(address) && !LLVMIsAGlobalVariable(address))
    return c->memory;
  Node *variable = node_for(c, address, true);
  variable->is_variable = true;
  variable->union_type = union_in(LLVMIsAAllocaInst(address) ? LLVMGetAllocatedType(address)
                                                             : LLVMGlobalGetValueType(address));
  return variable;
}

static Node *place_of(const Carriers *c, Value access) {
  if (LLVMIsALoadInst(access) && g_hash_table_contains(c->lists, operand_of(access, 0)))
    return c->variable_arguments;
  Node *place = own_place(c, accessed_address(access));
  return place->is_exposed ? c->memory : place;
}

// NULL unless the address is seen to be of a union.
static Type union_at(const Carriers *c, Value address) {
  Type type = NULL;
  for (int i = 1; opcode_of(address) == LLVMGetElementPtr && i < LLVMGetNumOperands(address); i++)
    gep_term(c->layout, address, i, &type);
  return type && is_union(type) ? type : own_place(c, address)->union_type;
}

// Whether the program has both pointers and integers in the place that it accesses.
static bool is_shared(const Carriers *c, Value access) {
  const Node *place = own_place(c, accessed_address(access));
  Type type = union_at(c, accessed_address(access));
  return LLVMTypeOf(accessed_value(access)) ==
             LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(access))) &&
         ((place != c->memory && (place->has_pointers || place->is_copied)) ||
          (type && (g_hash_table_contains(c->pointer_unions, type) ||
                    LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) == LLVMPointerTypeKind)));
}

static bool is_copied_word(const Carriers *c, Value call, Value address) {
  Value local = guard_is_hiding(address) ? operand_of(address, 0) : address;
  return LLVMIsAAllocaInst(local) && object_size(c->layout, local) == 4 &&
         (strstr(called_name(call), "memcpy") || strstr(called_name(call), "memmove"));
}

static bool only_names(Value user, int index) {
  return LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && index == 1) ||
         LLVMIsAGetElementPtrInst(user) || guard_is_hiding(user) || is_lifetime_marker(user) ||
         g_str_has_prefix(called_name(user), "llvm.memset");
}

static void expose_constant(const Carriers *c, Value constant) {
  if (kind_of(constant) == LLVMPointerTypeKind)
    own_place(c, constant)->is_exposed = true;
  else
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
      expose_constant(c, operand_of(constant, i));
}

static void survey_places(const Carriers *c, Value in) {
  if (LLVMIsAGetElementPtrInst(in) && !LLVMIsAConstant(operand_of(in, 0)) &&
      g_str_has_prefix(name_of(in), "argp.next")) // clang's name for va_arg's step
    g_hash_table_add(c->lists, operand_of(in, 0));
  for (int i = 0; i < LLVMGetNumOperands(in); i++)
    if (kind_of(operand_of(in, i)) == LLVMPointerTypeKind && !only_names(in, i)) {
      Node *place = own_place(c, operand_of(in, i));
      place->is_exposed = true;
      place->is_copied |= is_copied_word(c, in, operand_of(in, i));
    }
  if (!LLVMIsALoadInst(in) && !LLVMIsAStoreInst(in))
    return;
  Node *place = own_place(c, accessed_address(in));
  LLVMTypeKind kind = kind_of(accessed_value(in));
  place->has_pointers |= kind == LLVMPointerTypeKind;
  place->has_reals |= kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
  if (kind == LLVMPointerTypeKind)
    g_hash_table_add(c->pointer_unions, union_at(c, accessed_address(in)));
}

// Where an operand goes if it leaves its function's registers; otherwise NULL.
static Node *destination_of(const Carriers *c, Value user, int index) {
  if (LLVMIsAStoreInst(user))
    return place_of(c, user);
  if (LLVMIsAReturnInst(user))
    return node_of(c, function_of(user));
  if (!LLVMIsACallInst(user) || g_str_has_prefix(called_name(user), "llvm."))
    return NULL;
  Value callee = LLVMGetCalledValue(user);
  if (index >= (int)LLVMCountParamTypes(LLVMGetCalledFunctionType(user)))
    return c->variable_arguments;
  return is_exact_call(user) ? node_of(c, LLVMGetParam(callee, index)) : c->indirect_arguments;
}

// An address that has been divided is no pointer, and only its own function can undo that.
static bool is_scaled_down(Value number) {
  LLVMOpcode opcode = opcode_of(number);
  return opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMUDiv || opcode == LLVMSDiv;
}

static void add_edges(const Carriers *c, Value in) {
  for (int i = 0; i < LLVMGetNumOperands(in); i++) {
    Value operand = operand_of(in, i);
    if (LLVMIsAConstantInt(operand))
      continue;
    if (carries_operand(in, i))
      connect(node_of(c, operand), node_of(c, in));
    else if (can_carry(operand) && !is_scaled_down(operand) && destination_of(c, in, i))
      connect(node_of(c, operand), destination_of(c, in, i));
  }
  if (is_scaled_down(in) || opcode_of(in) == LLVMMul || opcode_of(in) == LLVMShl)
    node_of(c, in)->is_scaled = true;
  else if (LLVMIsAStoreInst(in) && is_shared(c, in))
    connect(node_of(c, operand_of(in, 0)), c->shared_stores);
  else if (LLVMIsALoadInst(in) && is_shared(c, in))
    g_ptr_array_add(c->shared_loads, node_of(c, in));
  if (LLVMIsALoadInst(in) && can_carry(in))
    connect(place_of(c, in), node_of(c, in));
  else if (LLVMIsACallInst(in) && can_carry(in) && !g_str_has_prefix(called_name(in), "llvm."))
    connect(is_exact_call(in) ? node_of(c, LLVMGetCalledValue(in)) : c->indirect_results,
            node_of(c, in));
}

static void add_initialiser(const Carriers *c, Value constant, Node *place) {
  if (LLVMIsAConstantExpr(constant) && can_carry(constant))
    connect(node_of(c, constant), place->is_exposed ? c->memory : place);
  bool is_structure = LLVMIsAConstantStruct(constant);
  for (int i = 0;
       (is_structure || LLVMIsAConstantArray(constant)) && i < LLVMGetNumOperands(constant); i++)
    add_initialiser(c, operand_of(constant, i),
                    is_structure && i ? field_of(c, LLVMTypeOf(constant), i) : place);
}

static void connect_indirect_calls(const Carriers *c, Value function) {
  connect(node_of(c, function), c->indirect_results);
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    connect(c->indirect_arguments, node_of(c, LLVMGetParam(function, i)));
}

// Takes each edge that `follows` accepts, which must mark its end so that it refuses it next time.
static void spread_from(Node *start, bool is_forward, bool (*follows)(const Node *, Node *)) {
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  for (g_ptr_array_add(work, start); work->len;) {
    const Node *node = g_ptr_array_steal_index(work, work->len - 1);
    const GPtrArray *ends = is_forward ? node->to : node->from;
    for (guint i = 0; i < ends->len; i++)
      if (follows(node, ends->pdata[i]))
        g_ptr_array_add(work, ends->pdata[i]);
  }
}

static bool set(bool *flag, bool value) {
  bool is_new = value && !*flag;
  *flag |= value;
  return is_new;
}

static bool carries_cast(const Node *from, Node *to) {
  bool is_new = set(&to->is_cast, from->is_cast && !to->is_place);
  return set(&to->is_carrier, true) || is_new;
}

// Most integers in such a place are numbers, so these are not followed as far as a cast's.
static bool carries_shared(const Node *from, Node *to) {
  return set(&to->is_carrier, from->is_carrier && !to->is_place && !to->is_scaled);
}

static bool wanted_by_cast(const Node *to, Node *from) {
  return set(&from->is_wanted, from->is_carrier || !to->is_place);
}

static bool wanted_by_shared(const Node *to, Node *from) {
  return set(&from->is_wanted, to->is_wanted && from->is_carrier);
}

static void spread(const Carriers *c, LLVMModuleRef module) {
  GHashTableIter nodes;
  void *value, *node;
  for (g_hash_table_iter_init(&nodes, c->nodes); g_hash_table_iter_next(&nodes, &value, &node);)
    if (opcode_of(value) == LLVMPtrToInt) {
      ((Node *)node)->is_cast = ((Node *)node)->is_carrier = true;
      spread_from(node, true, carries_cast);
    }
  for (guint i = 0; i < c->shared_loads->len; i++)
    if (set(&((Node *)c->shared_loads->pdata[i])->is_carrier, true))
      spread_from(c->shared_loads->pdata[i], true, carries_shared);
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (in, function)
      if (LLVMIsAIntToPtrInst(in) && set(&node_of(c, operand_of(in, 0))->is_wanted, true))
        spread_from(node_of(c, operand_of(in, 0)), false, wanted_by_cast);
  c->shared_stores->is_wanted = true;
  spread_from(c->shared_stores, false, wanted_by_shared);
}

Carriers *carriers_find(Editor *editor) {
  Carriers *c = g_new(Carriers, 1);
  *c = (Carriers){editor->layout,
                  g_hash_table_new(NULL, NULL),
                  g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                  g_hash_table_new(NULL, NULL),
                  g_hash_table_new(NULL, NULL),
                  g_ptr_array_new_with_free_func(free_node),
                  .shared_loads = g_ptr_array_new()};
  c->shared_stores = new_node(c, true);
  c->memory = new_node(c, true);
  c->variable_arguments = new_node(c, true);
  c->indirect_arguments = new_node(c, false);
  c->indirect_results = new_node(c, false);
  EACH_GLOBAL (global, editor->module)
    if (!LLVMIsDeclaration(global))
      expose_constant(c, LLVMGetInitializer(global));
  EACH_FUNCTION (function, editor->module)
    EACH_INSTRUCTION (in, function)
      survey_places(c, in);
  EACH_FUNCTION (function, editor->module) {
    if (is_address_taken(function))
      connect_indirect_calls(c, function);
    EACH_INSTRUCTION (in, function)
      add_edges(c, in);
  }
  EACH_GLOBAL (global, editor->module)
    if (!LLVMIsDeclaration(global))
      add_initialiser(c, LLVMGetInitializer(global), own_place(c, global));
  spread(c, editor->module);
  return c;
}

void carriers_free(Carriers *c) {
  g_hash_table_unref(c->nodes);
  g_hash_table_unref(c->fields);
  g_hash_table_unref(c->pointer_unions);
  g_hash_table_unref(c->lists);
  g_ptr_array_unref(c->shared_loads);
  g_ptr_array_unref(c->all);
  g_free(c);
}

bool carriers_include(const Carriers *c, Value number) {
  const Node *node = g_hash_table_lookup(c->nodes, number);
  return node && node->is_carrier;
}

bool carriers_must_keep(const Carriers *c, Value user, int index) {
  Value number = operand_of(user, index);
  const Node *node = can_carry(number) ? g_hash_table_lookup(c->nodes, number) : NULL;
  const Node *to = node && !is_scaled_down(number) ? destination_of(c, user, index) : NULL;
  if (to && LLVMIsAStoreInst(user) && is_shared(c, user))
    to = c->shared_stores;
  return to && (node->is_cast || (to->is_wanted && (node->is_carrier || !to->is_place)));
}

Pun carriers_pun(const Carriers *c, Value access) {
  const Node *place = own_place(c, accessed_address(access));
  if (union_at(c, accessed_address(access)))
    return place->has_reals && place != c->memory ? PUN_NEVER : PUN_IN_UNION;
  return place->is_variable && !place->is_exposed ? PUN_NEVER : PUN_UNKNOWN;
}
