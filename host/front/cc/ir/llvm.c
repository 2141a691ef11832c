#include "front/cc/ir/llvm.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static Value first_from(LLVMBasicBlockRef block) {
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

Value first_instruction(Value function) {
  return first_from(LLVMGetFirstBasicBlock(function));
}

Value next_instruction(Value instruction) {
  Value next = LLVMGetNextInstruction(instruction);
  return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

Value function_of(Value instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMOpcode opcode_of(Value value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

const char *called_name(Value value) {
  Value callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
  return callee ? name_of(callee) : "";
}

bool is_memory_intrinsic(Value value) {
  return g_str_has_prefix(called_name(value), "llvm.mem");
}

bool is_lifetime_marker(Value value) {
  return g_str_has_prefix(called_name(value), "llvm.lifetime");
}

bool is_union(Type type) {
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  return name && g_str_has_prefix(name, "union.");
}

bool is_volatile(Value access) {
  return is_memory_intrinsic(access) ? !LLVMIsNull(operand_of(access, 3)) : LLVMGetVolatile(access);
}

bool has_guard_mark(Value access) {
  if (!LLVMHasMetadata(access))
    return false;
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(access));
  unsigned kind = LLVMGetMDKindIDInContext(context, GUARD_MARK, sizeof GUARD_MARK - 1);
  return LLVMGetMetadata(access, kind) == LLVMMDNodeInContext(context, NULL, 0);
}

bool is_volatile_in_source(Value access) {
  return is_volatile(access) && !has_guard_mark(access);
}

bool is_exact_call(Value value) {
  Value callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
  return callee && LLVMGetCalledFunctionType(value) == LLVMGlobalGetValueType(callee);
}

int words_of_type(LLVMTargetDataRef layout, Type type) {
  return LLVMTypeIsSized(type) ? (int)(LLVMABISizeOfType(layout, type) + 3) / 4 : 0;
}

bool is_address_taken(Value function) {
  if (LLVMIsDeclaration(function) && !is_foreign(function)) // a service takes any kind of word
    return false;
  EACH_USE (use, function) {
    Value user = LLVMGetUser(use);
    if (!is_exact_call(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
      return true;
  }
  return false;
}

bool is_foreign(Value function) {
  const char *name = name_of(function);
  return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) &&
         !g_str_has_prefix(name, "osecpu.") && !g_str_has_prefix(name, "__osecpu_") &&
         !g_str_has_prefix(name, "__helper_");
}

bool is_import(Value function) {
  return has_named_attribute(function, LLVMAttributeFunctionIndex, IMPORT);
}

bool has_unknown_callers(Value function) {
  return is_address_taken(function) || LLVMGetLinkage(function) == LLVMExternalLinkage;
}

Value first_user_of(Value global) {
  EACH_USE (use, global) {
    Value user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user) ||
        (!LLVMIsAGlobalValue(user) && LLVMIsAInstruction(user = first_user_of(user))))
      return user;
  }
  return global;
}

unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(Value function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void add_attribute(Value function, LLVMAttributeIndex index, const char *name, uint64_t value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(function, index,
                          LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void remove_attribute(Value function, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

bool has_named_attribute(Value function, LLVMAttributeIndex index, const char *name) {
  return LLVMGetStringAttributeAtIndex(function, index, name, strlen(name));
}

void add_named_attribute(Value function, LLVMAttributeIndex index, const char *name,
                         const char *value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(
      function, index,
      LLVMCreateStringAttribute(context, name, strlen(name), value, strlen(value)));
}

Term gep_term(LLVMTargetDataRef layout, Value gep, int index, Type *type) {
  Value operand = operand_of(gep, index);
  if (index > 1 && LLVMGetTypeKind(*type) == LLVMStructTypeKind) {
    unsigned field = LLVMConstIntGetZExtValue(operand);
    Term term = {.offset = (int64_t)LLVMOffsetOfElement(layout, *type, field)};
    *type = LLVMStructGetTypeAtIndex(*type, field);
    return term;
  }
  *type = index == 1 ? LLVMGetGEPSourceElementType(gep) : LLVMGetElementType(*type);
  int64_t size = (int64_t)LLVMABISizeOfType(layout, *type);
  if (LLVMIsAConstantInt(operand))
    return (Term){.offset = size * (int32_t)constant_of(operand)};
  return (Term){.scale = size};
}

bool add_constant_offset(LLVMTargetDataRef layout, Value gep, int64_t *offset) {
  int64_t sum = 0;
  Type type = NULL;
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    Term term = gep_term(layout, gep, i, &type);
    if (term.scale || term.offset != (int32_t)term.offset)
      return false;
    sum += term.offset;
  }
  *offset += sum;
  return true;
}

Value strip_offsets(LLVMTargetDataRef layout, Value pointer, int64_t *offset) {
  while (opcode_of(pointer) == LLVMGetElementPtr && operand_of(pointer, 0) != pointer &&
         add_constant_offset(layout, pointer, offset))
    pointer = operand_of(pointer, 0);
  return pointer;
}

int64_t object_size(LLVMTargetDataRef layout, Value object) {
  if (LLVMIsAGlobalVariable(object) && !LLVMIsDeclaration(object))
    return (int64_t)LLVMABISizeOfType(layout, LLVMGlobalGetValueType(object));
  if (!LLVMIsAAllocaInst(object) || !LLVMIsAConstantInt(operand_of(object, 0)) ||
      LLVMGetInstructionParent(object) != LLVMGetEntryBasicBlock(function_of(object)))
    return -1;
  return (int64_t)LLVMABISizeOfType(layout, LLVMGetAllocatedType(object)) *
         (uint32_t)LLVMConstIntGetZExtValue(operand_of(object, 0));
}

int64_t result_size(LLVMTargetDataRef layout, Value parameter) {
  Value function = LLVMIsAArgument(parameter) ? LLVMGetParamParent(parameter) : NULL;
  LLVMAttributeRef result = function && LLVMGetFirstParam(function) == parameter
                                ? LLVMGetEnumAttributeAtIndex(function, 1, attribute_kind("sret"))
                                : NULL;
  return result ? (int64_t)LLVMABISizeOfType(layout, LLVMGetTypeAttributeValue(result)) : -1;
}

typedef struct {
  LLVMTargetDataRef layout;
  int64_t size;
  uint64_t pointer_words, edited_words; // modulo 64
} Survey;

static bool is_plain_at(Survey *survey, Value pointer, int64_t offset) {
  EACH_USE (use, pointer) {
    Value user = LLVMGetUser(use);
    LLVMOpcode opcode = opcode_of(user);
    int64_t inner = offset, bytes = -1;
    if (is_lifetime_marker(user) ||
        (opcode == LLVMGetElementPtr && add_constant_offset(survey->layout, user, &inner) &&
         is_plain_at(survey, user, inner)))
      continue;
    if (is_memory_intrinsic(user) && LLVMIsAConstantInt(operand_of(user, 2))) {
      bytes = (int64_t)LLVMConstIntGetZExtValue(operand_of(user, 2));
    } else if (opcode == LLVMLoad || (opcode == LLVMStore && operand_of(user, 0) != pointer)) {
      Value accessed = opcode == LLVMLoad ? user : operand_of(user, 0);
      bytes = (int64_t)LLVMStoreSizeOfType(survey->layout, LLVMTypeOf(accessed));
      survey->pointer_words |= (uint64_t)(kind_of(accessed) == LLVMPointerTypeKind)
                               << (offset / 4 & 63);
      survey->edited_words |= (uint64_t)(opcode == LLVMStore && bytes < 4) << (offset / 4 & 63);
    }
    if (bytes < 0 || offset < 0 || offset + bytes > survey->size)
      return false;
  }
  return true;
}

// A pointer with an edited byte must go through memory, where it stops being one.
bool is_used_plainly(LLVMTargetDataRef layout, Value object, int64_t size) {
  Survey survey = {layout, .size = size};
  return size >= 0 && is_plain_at(&survey, object, 0) &&
         !(survey.pointer_words & survey.edited_words);
}

bool fail_near(GError **error, Value value, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (*error)
    return false;
  if (LLVMIsAInstruction(value) && !LLVMGetDebugLocLine(value))
    value = function_of(value);
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(value, &length);
  g_autofree char *path = length ? g_strndup(file, length) : g_strdup(g_get_prgname());
  Place place = {path, .line = (int)LLVMGetDebugLocLine(value)};
  LLVMMetadataRef location = LLVMIsAInstruction(value) ? LLVMInstructionGetDebugLoc(value) : NULL;
  if (location) {
    place.column = (int)LLVMDILocationGetColumn(location);
    place.text = LLVMDIFileGetSource(LLVMDIScopeGetFile(LLVMDILocationGetScope(location)), &length);
  }
  g_autofree char *source = g_strndup(place.text, length);
  place.text = line_start(source, place.line);
  return fail_at(error, place, "%s", message);
}

// The C API reads no constant wider than 64 bits, but its builder folds them.
uint32_t constant_word(LLVMTargetDataRef layout, Value constant, int index) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(constant));
  unsigned bits = LLVMSizeOfTypeInBits(layout, LLVMTypeOf(constant));
  if (LLVMIsAConstantFP(constant))
    constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(context, bits));
  if (bits <= 64)
    return LLVMConstIntGetZExtValue(constant) >> 32 * index;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  constant =
      LLVMBuildLShr(builder, constant, LLVMConstInt(LLVMTypeOf(constant), 32 * index, false), "");
  LLVMDisposeBuilder(builder);
  return LLVMConstIntGetZExtValue(LLVMConstTrunc(constant, LLVMInt32TypeInContext(context)));
}

double expected_probability(Value choice) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(choice));
  Value weights =
      LLVMGetMetadata(choice, LLVMGetMDKindIDInContext(context, "prof", strlen("prof")));
  if (!weights || LLVMGetNumOperands(weights) != 3 || !LLVMIsAConstantInt(operand_of(weights, 1)))
    return 0;
  double yes = (double)LLVMConstIntGetZExtValue(operand_of(weights, 1)) + 0.01;
  return yes / (yes + (double)LLVMConstIntGetZExtValue(operand_of(weights, 2)) + 0.01);
}

void expect_probability(Value branch, double probability) {
  enum { WHOLE = 1000 };
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
  Type word = LLVMInt32TypeInContext(context);
  unsigned yes = (unsigned)CLAMP(probability * WHOLE, 1, WHOLE - 1);
  Value weights[] = {LLVMMDStringInContext(context, "branch_weights", strlen("branch_weights")),
                     LLVMConstInt(word, yes, false), LLVMConstInt(word, WHOLE - yes, false)};
  LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, "prof", strlen("prof")),
                  LLVMMDNodeInContext(context, weights, G_N_ELEMENTS(weights)));
}
