#include "front/cc/select/real.h"

#include "front/cc/graph/build.h"
#include "front/cc/select/call.h"
#include "front/cc/select/value.h"
#include "target/runtime/layout.h"

#define SIGN_BIT (1U << 31)

// `service` is the one for singles, and `real` is a value of the precision to use.
static Words serve(Selector *s, Service service, Value real, Words arguments, int results) {
  int doubled = kind_of(real) == LLVMDoubleTypeKind ? SERVICE_ADD64 - SERVICE_ADD32 : 0;
  return select_service(s, service + doubled, arguments, results);
}

// The bits of a float that a comparison with a constant needs: its high word, made odd by any low
// one. So the constant itself must have an even high word and no other.
static Node *leading_bits(Selector *s, Words real) {
  if (real.count == 1)
    return real.word[0];
  Node *has_more = build_set(s->graph, (Test){WORD_NE, real.word[0], constant(s, 0)});
  return build(s->graph, N_OR, real.word[1], has_more);
}

static Node *is_below(Selector *s, WordCondition condition, Node *bits, uint32_t limit) {
  return build_set(s->graph, (Test){condition, bits, constant(s, limit)});
}

// Whether the float stands in one of the `orders` to a bound that is no NaN; or NULL if that has no
// short sequence. The numbers from the bound outward are one range of bits, and the others two.
static Node *is_ordered_so(Selector *s, Node *bits, int orders, uint32_t bound, uint32_t infinity) {
  Graph *graph = s->graph;
  uint32_t magnitude = bound & ~SIGN_BIT, with_bound = orders & REAL_EQUAL;
  int side = orders & ~REAL_EQUAL;
  if (orders == REAL_EQUAL)
    return build_set(graph, (Test){WORD_EQ, magnitude ? bits : build_with(graph, N_SHL, bits, 1),
                                   constant(s, magnitude ? bound : 0)});
  if (side != REAL_LESS && side != REAL_GREATER)
    return NULL;
  // Zero is taken to have the sign that leaves the other zero on the right side.
  uint32_t sign = magnitude ? bound & SIGN_BIT : (side == REAL_LESS) != with_bound ? SIGN_BIT : 0;
  if ((side == REAL_LESS) == (sign != 0)) {
    uint32_t first = magnitude + !with_bound;
    return is_below(s, WORD_LTU, build_with(graph, N_SUB, bits, sign + first),
                    infinity + 1 - first);
  }
  bits = build_with(graph, N_XOR, bits, sign);
  return build(graph, N_AND, is_below(s, WORD_LT, bits, magnitude + with_bound),
               is_below(s, WORD_LTU, bits, SIGN_BIT + infinity + 1));
}

// LLVM's predicate is the set of the orders in which it holds, with our bits.
static Node *compare_with_constant(Selector *s, Words in, int orders) {
  int words = in.count / 2;
  Node *low = in.word[words], *high = in.word[in.count - 1];
  uint32_t infinity = words == 1 ? 0xFFU << 23 : 0x7FFU << 20;
  if (low->kind != N_CONSTANT || high->kind != N_CONSTANT || (high->value & ~SIGN_BIT) > infinity ||
      (words == 2 && (low->value || high->value & 1)))
    return NULL;
  bool negates = orders & REAL_UNORDERED;
  in.count = words;
  Node *holds =
      is_ordered_so(s, leading_bits(s, in), negates ? orders ^ LLVMRealPredicateTrue : orders,
                    high->value, infinity);
  return holds && negates ? build_with(s->graph, N_XOR, holds, 1) : holds;
}

static Node *compare(Selector *s, Value first, Words in, int orders) {
  Node *holds = compare_with_constant(s, in, orders);
  if (holds)
    return holds;
  Node *order = serve(s, SERVICE_COMPARE32, first, in, 1).word[0];
  return build_set(s->graph,
                   (Test){WORD_NE, build_with(s->graph, N_AND, order, orders), constant(s, 0)});
}

Words select_real(Selector *s, Value value) {
  LLVMOpcode opcode = opcode_of(value);
  Value first = operand_of(value, 0);
  Words in = extended(s, first, opcode == LLVMSIToFP);
  if (LLVMGetNumOperands(value) > 1)
    append_words(&in, words_of(s, operand_of(value, 1)));
  int results = words_in(s, LLVMTypeOf(value));
  switch (opcode) {
  case LLVMFAdd: return serve(s, SERVICE_ADD32, first, in, results);
  case LLVMFSub: return serve(s, SERVICE_SUB32, first, in, results);
  case LLVMFMul: return serve(s, SERVICE_MUL32, first, in, results);
  case LLVMFDiv: return serve(s, SERVICE_DIV32, first, in, results);
  case LLVMFPTrunc:
  case LLVMFPExt: return serve(s, SERVICE_CONVERT32, first, in, results);
  case LLVMUIToFP:
  case LLVMSIToFP:
    return in.count > 1 ? unsupported(s, "conversion of more than 64 bits")
                        : serve(s, SERVICE_FROM_INT32, value, in, results);
  case LLVMFPToUI:
  case LLVMFPToSI:
    return results > 1 ? unsupported(s, "conversion to more than 64 bits")
                       : serve(s, SERVICE_TO_INT32, first, in, 1);
  case LLVMFCmp: return one_word(compare(s, first, in, LLVMGetFCmpPredicate(value)));
  default:
    in.word[results - 1] = build_with(s->graph, N_XOR, in.word[results - 1], SIGN_BIT);
    return in;
  }
}

int registers_for_reals(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (in, function)
      switch (LLVMGetInstructionOpcode(in)) {
      case LLVMFAdd:
      case LLVMFSub:
      case LLVMFMul:
      case LLVMFDiv:
      case LLVMFCmp:
      case LLVMFPToUI ... LLVMFPExt: return FLOAT_TEMPORARIES;
      default: break;
      }
  return 0;
}
