#include "front/cc/select/operation.h"

#include "front/cc/graph/build.h"
#include "front/cc/select/call.h"
#include "front/cc/select/choice.h"
#include "front/cc/select/integer.h"
#include "front/cc/select/memory.h"
#include "front/cc/select/real.h"
#include "front/cc/select/unaligned.h"
#include "front/cc/select/value.h"
#include <string.h>

static Words resize(Selector *s, Value value, bool is_signed) {
  Value from = operand_of(value, 0);
  bool grows = bits_in(s, LLVMTypeOf(value)) > bits_in(s, LLVMTypeOf(from));
  Words words = grows ? extended(s, from, is_signed) : words_of(s, from);
  int count = words_in(s, LLVMTypeOf(value));
  for (int i = words.count; i < count; i++)
    words.word[i] =
        is_signed ? build_with(s->graph, N_SAR, words.word[words.count - 1], 31) : constant(s, 0);
  words.count = count;
  return words;
}

// Inserts or extracts.
static Words select_part(Selector *s, Value value) {
  Type type = LLVMTypeOf(operand_of(value, 0));
  int first = 0;
  for (unsigned level = 0; level < LLVMGetNumIndices(value); level++) {
    int index = (int)LLVMGetIndices(value)[level];
    for (int i = 0; i < index; i++)
      first += words_in(s, part_type(type, i));
    type = part_type(type, index);
  }
  Words whole = words_of(s, operand_of(value, 0)), part = {.count = words_in(s, type)};
  if (opcode_of(value) == LLVMExtractValue) {
    memcpy(part.word, whole.word + first, part.count * sizeof *part.word);
    return part;
  }
  part = words_of(s, operand_of(value, 1));
  memcpy(whole.word + first, part.word, part.count * sizeof *part.word);
  return whole;
}

Words select_operation(Selector *s, Value value) {
  switch (opcode_of(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
  case LLVMShl ... LLVMXor: return select_integer(s, value);
  case LLVMFNeg:
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFCmp:
  case LLVMFPToUI ... LLVMFPExt: return select_real(s, value);
  case LLVMICmp:
    return one_word(
        build_set(s->graph, select_comparison(s, LLVMGetICmpPredicate(value), operand_of(value, 0),
                                              operand_of(value, 1))));
  case LLVMIntToPtr:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMPtrToInt:
  case LLVMBitCast: return resize(s, value, false);
  case LLVMSExt: return resize(s, value, !ignores_sign(value));
  case LLVMFreeze: return words_of(s, operand_of(value, 0));
  case LLVMSelect: return select_choice(s, value);
  case LLVMExtractValue:
  case LLVMInsertValue: return select_part(s, value);
  case LLVMGetElementPtr: return select_address(s, value);
  case LLVMLoad: return select_load(s, value);
  case LLVMCall:
    return moves_unaligned_word(s, value) ? select_unaligned_word(s, value) : select_call(s, value);
  default: return unsupported(s, "this operation");
  }
}
