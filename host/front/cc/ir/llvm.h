// Small helpers over LLVM's C API.
#pragma once

#include "base/error.h"
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdint.h>

typedef LLVMValueRef Value;
typedef LLVMTypeRef Type;

// Each allows its item to be removed.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_IN(type, item, first, next)                                                           \
  for (type item = first, item##_next; item && (item##_next = next(item), true); item = item##_next)
#define EACH_FUNCTION(f, module)                                                                   \
  EACH_IN (Value, f, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define EACH_GLOBAL(g, module) EACH_IN (Value, g, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define EACH_BLOCK(b, f)                                                                           \
  EACH_IN (LLVMBasicBlockRef, b, LLVMGetFirstBasicBlock(f), LLVMGetNextBasicBlock)
#define EACH_INSTRUCTION(i, f) EACH_IN (Value, i, first_instruction(f), next_instruction)
#define EACH_USE(use, value) EACH_IN (LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)
// NOLINTEND(bugprone-macro-parentheses)

Value first_instruction(Value function);
Value next_instruction(Value instruction);
Value function_of(Value instruction);

// Of an instruction or a constant expression; otherwise 0.
LLVMOpcode opcode_of(Value value);

static inline Value operand_of(Value value, int index) {
  return LLVMGetOperand(value, index);
}

static inline LLVMTypeKind kind_of(Value value) {
  return LLVMGetTypeKind(LLVMTypeOf(value));
}

static inline const char *name_of(Value value) {
  return LLVMGetValueName2(value, &(size_t){0});
}

// What OSE_DEVICE named, if it declared this global; otherwise NULL.
static inline const char *device_name_of(Value global) {
  bool is_device = LLVMIsAGlobalVariable(global) && g_str_has_prefix(name_of(global), "device.");
  return is_device ? name_of(global) + sizeof "device" : NULL;
}

static inline bool has_one_use(Value value) {
  return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

static inline int64_t constant_of(Value integer) {
  return LLVMConstIntGetSExtValue(integer);
}

// Of a load or a store.
static inline Value accessed_address(Value access) {
  return operand_of(access, LLVMIsAStoreInst(access) != NULL);
}

static inline Value accessed_value(Value access) {
  return LLVMIsAStoreInst(access) ? operand_of(access, 0) : access;
}

// Marks the volatile accesses that were not so in the source, with an empty list. LLVM keeps this
// kind of metadata when it rewrites an access, and when it merges two that both have it.
#define GUARD_MARK "llvm.access.group"
bool has_guard_mark(Value access);

// Of those, or of a memory intrinsic.
bool is_volatile(Value access);
bool is_volatile_in_source(Value access);

bool is_union(Type type);

// The name of the function that a direct call calls; otherwise "".
const char *called_name(Value value);
bool is_memory_intrinsic(Value value);
bool is_lifetime_marker(Value value);

// Whether it calls a known function, with the arguments and the result that this has.
bool is_exact_call(Value value);

// Whether a function is used other than by an exact call.
bool is_address_taken(Value function);

// Or whether other code than this module's knows it by name.
bool has_unknown_callers(Value function);

// Whether a function is declared, and is not one of the compiler's own: it is assembly, or another
// compartment's.
bool is_foreign(Value function);

// The attribute of another compartment's.
#define IMPORT "osecpu.import"
bool is_import(Value function);

// The attribute of a function that a handler may reach through a pointer.
#define FOR_HANDLERS "osecpu.for-handlers"

// That a branch or a selection goes the first way, from __builtin_expect or a profile; or 0.
double expected_probability(Value choice);
void expect_probability(Value branch, double probability);

// The first instruction that names a global; or, if none does, the global.
Value first_user_of(Value global);

// How many words a value of the type takes as an argument or a result.
int words_of_type(LLVMTargetDataRef layout, Type type);

unsigned attribute_kind(const char *name);
bool has_attribute(Value function, const char *name);
void add_attribute(Value function, LLVMAttributeIndex index, const char *name, uint64_t value);
void remove_attribute(Value function, const char *name);
// These have names that LLVM keeps as text.
bool has_named_attribute(Value function, LLVMAttributeIndex index, const char *name);
void add_named_attribute(Value function, LLVMAttributeIndex index, const char *name,
                         const char *value);

// What operand `index` of a GEP adds: `offset`, plus its value times `scale`. Call it for each
// index from 1, with the same `type`.
typedef struct {
  int64_t offset, scale;
} Term;
Term gep_term(LLVMTargetDataRef layout, Value gep, int index, Type *type);

// Fails unless all indices of the GEP are constant, and its distance does not wrap.
bool add_constant_offset(LLVMTargetDataRef layout, Value gep, int64_t *offset);
// Looks through GEPs with constant indices, adding them to `offset`.
Value strip_offsets(LLVMTargetDataRef layout, Value pointer, int64_t *offset);

// The size of a defined global or a fixed alloca; otherwise -1.
int64_t object_size(LLVMTargetDataRef layout, Value object);

// The size of the structure that a parameter is to take as its function's result; otherwise -1.
int64_t result_size(LLVMTargetDataRef layout, Value parameter);

// Whether the object is only loaded from and stored to, at constant offsets inside it.
bool is_used_plainly(LLVMTargetDataRef layout, Value object, int64_t size);

// One word of an integer or a float.
uint32_t constant_word(LLVMTargetDataRef layout, Value constant, int index);

// Fails at the source line of an instruction, global or function.
bool fail_near(GError **error, Value value, const char *format, ...) G_GNUC_PRINTF(3, 4);
