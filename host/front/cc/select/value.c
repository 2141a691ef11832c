#include "front/cc/select/value.h"

#include "front/cc/graph/build.h"
#include "front/cc/select/entries.h"
#include "front/cc/select/unit.h"
#include <string.h>

static bool is_aggregate(Type type) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

int parts_in(Type type) {
  if (!is_aggregate(type))
    return -1;
  return (int)(LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type)
                                                           : LLVMGetArrayLength(type));
}

Type part_type(Type type, int index) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                     : LLVMGetElementType(type);
}

int bits_in(const Selector *s, Type type) {
  return is_aggregate(type) ? 32 * words_in(s, type)
                            : (int)LLVMSizeOfTypeInBits(s->unit->layout, type);
}

// A type that is not supported has too many.
int words_in(const Selector *s, Type type) {
  int count = 0;
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind: return 0;
  case LLVMIntegerTypeKind:
  case LLVMPointerTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind: return (bits_in(s, type) + 31) / 32;
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind:
    for (int i = 0; i < parts_in(type) && count <= MOST_WORDS; i++)
      count += words_in(s, part_type(type, i));
    return count;
  default: return MOST_WORDS + 1;
  }
}

static Words zeros(const Selector *s, int count) {
  Words words = {.count = MIN(count, MOST_WORDS)};
  for (int i = 0; i < MOST_WORDS; i++)
    words.word[i] = constant(s, 0);
  return words;
}

Words unsupported(Selector *s, const char *what) {
  fail_near(s->unit->error, s->instruction, "%s is not supported", what);
  return zeros(s, 1);
}

void append_words(Words *words, Words more) {
  for (int i = 0; i < more.count && words->count < MOST_WORDS; i++)
    words->word[words->count++] = more.word[i];
}

static Words constant_words(Selector *s, Value value) {
  Words words = zeros(s, words_in(s, LLVMTypeOf(value)));
  if (LLVMIsAGlobalAlias(value))
    return words_of(s, operand_of(value, 0));
  if (LLVMIsAGlobalValue(value)) {
    Node *object = build_address(s->graph, pointed_label(s->unit, value));
    return one_word(build_offset(s->graph, object, symbol_of(s->unit, value)->offset));
  }
  if (LLVMIsAConstantExpr(value))
    return s->select_expression(s, value);
  if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
    for (int i = 0; i < words.count; i++)
      words.word[i] = constant(s, constant_word(s->unit->layout, value, i));
  } else if (is_aggregate(LLVMTypeOf(value))) {
    words.count = 0;
    for (int i = 0; i < parts_in(LLVMTypeOf(value)); i++)
      append_words(&words, words_of(s, LLVMGetAggregateElement(value, i)));
  } else if (!LLVMIsNull(value) && !LLVMIsUndef(value)) {
    return unsupported(s, LLVMIsABlockAddress(value) ? "the address of a label" : "this constant");
  }
  return words;
}

Words words_of(Selector *s, Value value) {
  if (LLVMIsAConstant(value))
    return constant_words(s, value);
  Node **known = g_hash_table_lookup(s->values, value);
  Words words = zeros(s, words_in(s, LLVMTypeOf(value)));
  if (known)
    memcpy(words.word, known, words.count * sizeof *known);
  return words;
}

void remember(Selector *s, Value value, Words words) {
  size_t size = words_in(s, LLVMTypeOf(value)) * sizeof *words.word;
  if (size && !*s->unit->error)
    g_hash_table_insert(s->values, value, memcpy(graph_allocate(s->graph, size), words.word, size));
}

Words extended(Selector *s, Value value, bool is_signed) {
  Words words = words_of(s, value);
  int top = words.count - 1;
  if (top >= 0)
    words.word[top] = build_extend(s->graph, words.word[top],
                                   bits_in(s, LLVMTypeOf(value)) - 32 * top, is_signed);
  return words;
}

bool is_sign_test(LLVMIntPredicate predicate, Value right) {
  return LLVMIsAConstantInt(right) && LLVMGetIntTypeWidth(LLVMTypeOf(right)) <= 64 &&
         ((predicate == LLVMIntSLT && !constant_of(right)) ||
          (predicate == LLVMIntSGT && constant_of(right) == -1));
}

static bool is_ascii(Value value) {
  return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 32 &&
         (uint32_t)constant_of(value) < 0x80;
}

bool ignores_sign(Value extension) {
  if (LLVMGetIntTypeWidth(LLVMTypeOf(operand_of(extension, 0))) < 8)
    return false;
  EACH_USE (use, extension) {
    Value user = LLVMGetUser(use);
    bool is_test = LLVMIsAICmpInst(user) && LLVMGetICmpPredicate(user) < LLVMIntSGT &&
                   is_ascii(operand_of(user, 1));
    for (int i = 2; LLVMIsASwitchInst(user) && i < LLVMGetNumOperands(user); i += 2)
      if (!(is_test = is_ascii(operand_of(user, i))))
        break;
    if (!is_test)
      return false;
  }
  return true;
}

// A test of the sign alone does as well without.
static bool is_used_signed(Value value, bool through_phis) {
  EACH_USE (use, value) {
    Value user = LLVMGetUser(use);
    LLVMOpcode opcode = opcode_of(user);
    if ((opcode == LLVMSExt && !ignores_sign(user)) || opcode == LLVMSIToFP ||
        (opcode == LLVMICmp && LLVMGetICmpPredicate(user) >= LLVMIntSGT &&
         !is_sign_test(LLVMGetICmpPredicate(user), operand_of(user, 1))) ||
        (opcode == LLVMPHI && through_phis && is_used_signed(user, false)))
      return true;
  }
  return false;
}

bool prefers_signed(Value value) {
  return is_used_signed(value, true);
}

bool has_supported_types(const Selector *s, Value value) {
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (kind_of(operand_of(value, i)) != LLVMLabelTypeKind &&
        words_in(s, LLVMTypeOf(operand_of(value, i))) > MOST_WORDS)
      return false;
  return words_in(s, LLVMTypeOf(value)) <= MOST_WORDS;
}
