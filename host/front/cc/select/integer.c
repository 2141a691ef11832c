#include "front/cc/select/integer.h"

#include "front/cc/graph/build.h"
#include "front/cc/graph/divide.h"
#include "front/cc/select/choice.h"
#include "front/cc/select/value.h"

static Node *is_below(Selector *s, Node *a, Node *b) {
  return build_set(s->graph, (Test){WORD_LTU, a, b});
}

static Words add(Selector *s, Words a, Words b, bool subtracts) {
  Kind kind = subtracts ? N_SUB : N_ADD;
  Node *carry = constant(s, 0);
  for (int i = 0; i < a.count; i++) {
    Node *partial = build(s->graph, kind, a.word[i], b.word[i]),
         *sum = build(s->graph, kind, partial, carry);
    if (i + 1 < a.count)
      carry = subtracts
                  ? build(s->graph, N_OR, is_below(s, a.word[i], b.word[i]),
                          is_below(s, partial, carry))
                  : build(s->graph, N_OR, is_below(s, partial, b.word[i]), is_below(s, sum, carry));
    a.word[i] = sum;
  }
  return a;
}

// Whether a pair of words is the low one with its sign extended.
static bool is_signed_word(Words pair) {
  const Node *low = pair.word[0], *high = pair.word[1];
  if (is_immediate(high))
    return is_immediate(low) ? high->value == low->value >> 31 : !high->value && low->zeros >> 31;
  const Node *signed_part = low->kind == N_SAR && is_immediate(low->in[1]) ? low->in[0] : low;
  return high->kind == N_SAR && is_number(high->in[1], 31) &&
         (high->in[0] == low || high->in[0] == signed_part);
}

// The upper word of one factor times the lower word of the other. A sign needs no multiplication.
static Node *cross_product(Selector *s, Node *sum, Node *high, Node *low) {
  return high->width == 1 ? build(s->graph, N_SUB, sum, build(s->graph, N_AND, high, low))
                          : build(s->graph, N_ADD, sum, build(s->graph, N_MUL, high, low));
}

static Words multiply_pairs(Selector *s, Words a, Words b) {
  Node *low = build(s->graph, N_MUL, a.word[0], b.word[0]);
  if (is_signed_word(a) && is_signed_word(b) && a.word[0]->width + b.word[0]->width <= 32)
    return (Words){2, {low, build_with(s->graph, N_SAR, low, 31)}};
  Node *high = build(s->graph, N_MULH, a.word[0], b.word[0]);
  high = cross_product(s, high, a.word[1], b.word[0]);
  return (Words){2, {low, cross_product(s, high, b.word[1], a.word[0])}};
}

static Words multiply(Selector *s, Words a, Words b) {
  if (a.count == 2)
    return multiply_pairs(s, a, b);
  Words sum = {.count = a.count};
  for (int i = 0; i < a.count; i++)
    for (int is_high = 0; is_high < 2; is_high++) {
      Words row = {.count = a.count};
      for (int at = 0, j = -i - is_high; at < a.count; at++, j++)
        row.word[at] = j < 0 ? constant(s, 0)
                             : build(s->graph, is_high ? N_MULH : N_MUL, a.word[i], b.word[j]);
      sum = i || is_high ? add(s, sum, row, false) : row;
    }
  return sum;
}

// By whole words and then by `bits`, from 0 to 31.
static Words shift_by(Selector *s, Kind kind, Words a, int words, Node *bits) {
  Graph *graph = s->graph;
  Node *fill = kind == N_SAR ? build_with(graph, N_SAR, a.word[a.count - 1], 31) : constant(s, 0);
  Kind along = kind == N_SHL ? N_SHL : N_SHR, against = kind == N_SHL ? N_SHR : N_SHL;
  int way = kind == N_SHL ? -1 : 1;
  Words result = a;
  for (int i = 0; i < a.count; i++) {
    int near = i + way * words, far = near + way;
    if (near < 0 || near >= a.count) {
      result.word[i] = fill;
    } else if (far < 0 || far >= a.count || is_number(bits, 0)) {
      result.word[i] = build(graph, kind, a.word[near], bits);
    } else {
      Node *carried = build(graph, against, build_with(graph, against, a.word[far], 1),
                            build_with(graph, N_XOR, bits, 31));
      result.word[i] = build(graph, N_OR, build(graph, along, a.word[near], bits), carried);
    }
  }
  return result;
}

static Words shift(Selector *s, Kind kind, Value value) {
  Words a = kind == N_SHL ? words_of(s, operand_of(value, 0))
                          : extended(s, operand_of(value, 0), kind == N_SAR);
  Node *count = extended(s, operand_of(value, 1), false).word[0];
  if (a.count == 1) // the core takes only five bits of the count
    return one_word(build(s->graph, kind, a.word[0],
                          is_immediate(count) ? constant(s, count->value & 31)
                          : count->kind == N_AND && is_number(count->in[1], 31) ? count->in[0]
                                                                                : count));
  if (is_immediate(count))
    return shift_by(s, kind, a, (int)MIN((uint32_t)count->value / 32, MOST_WORDS),
                    constant(s, count->value & 31));
  a = shift_by(s, kind, a, 0, count);
  for (int words = 1; words < a.count; words *= 2) {
    Words moved = shift_by(s, kind, a, words, constant(s, 0));
    Test test = {WORD_NE, build_with(s->graph, N_AND, count, 32 * words), constant(s, 0)};
    a = choose_by_branch(s, build_set(s->graph, test), moved, a);
  }
  return a;
}

static Words select_plain(Selector *s, Value value) {
  LLVMOpcode opcode = opcode_of(value);
  Words a = words_of(s, operand_of(value, 0)), b = words_of(s, operand_of(value, 1));
  if (opcode == LLVMAdd || opcode == LLVMSub)
    return add(s, a, b, opcode == LLVMSub);
  if (opcode == LLVMMul)
    return multiply(s, a, b);
  for (int i = 0; i < a.count; i++)
    a.word[i] = build(s->graph,
                      opcode == LLVMAnd  ? N_AND
                      : opcode == LLVMOr ? N_OR
                                         : N_XOR,
                      a.word[i], b.word[i]);
  return a;
}

static Words divide(Selector *s, Value value, bool is_signed, bool wants_remainder) {
  Words a = extended(s, operand_of(value, 0), is_signed),
        b = extended(s, operand_of(value, 1), is_signed);
  if (a.count > 1)
    return unsupported(s, "division of more than 64 bits");
  return one_word(build_divide(s->graph, a.word[0], b.word[0], is_signed, wants_remainder));
}

Words select_integer(Selector *s, Value value) {
  switch (opcode_of(value)) {
  case LLVMShl: return shift(s, N_SHL, value);
  case LLVMLShr: return shift(s, N_SHR, value);
  case LLVMAShr: return shift(s, N_SAR, value);
  case LLVMUDiv: return divide(s, value, false, false);
  case LLVMSDiv: return divide(s, value, true, false);
  case LLVMURem: return divide(s, value, false, true);
  case LLVMSRem: return divide(s, value, true, true);
  default: return select_plain(s, value);
  }
}

static Test less_than(Selector *s, Words a, Words b, bool is_signed) {
  int top = a.count - 1;
  Test test = {is_signed ? WORD_LT : WORD_LTU, a.word[top], b.word[top]};
  if (!top)
    return test;
  a.count = b.count = top;
  Node *lower = build_set(s->graph, less_than(s, a, b, false));
  Node *equal_and_lower =
      build(s->graph, N_AND, build_set(s->graph, (Test){WORD_EQ, test.a, test.b}), lower);
  return test_of(s->graph, build(s->graph, N_OR, build_set(s->graph, test), equal_and_lower));
}

static Test equal(Selector *s, Value left, Value right) {
  int bits = bits_in(s, LLVMTypeOf(left));
  bool is_signed = bits < 32 && word_of(s, left)->width <= bits && !(word_of(s, left)->zeros >> 31);
  Words a = extended(s, left, is_signed), b = extended(s, right, is_signed);
  if (a.count == 1)
    return (Test){WORD_EQ, a.word[0], b.word[0]};
  Node *difference = constant(s, 0);
  for (int i = 0; i < a.count; i++)
    difference = build(s->graph, N_OR, difference, build(s->graph, N_XOR, a.word[i], b.word[i]));
  return (Test){WORD_EQ, difference, constant(s, 0)};
}

// The predicates come in fours: >, >=, <, <=.
Test select_comparison(Selector *s, LLVMIntPredicate predicate, Value a, Value b) {
  if (predicate <= LLVMIntNE)
    return predicate == LLVMIntEQ ? equal(s, a, b) : test_negated(s->graph, equal(s, a, b));
  bool is_signed = predicate >= LLVMIntSGT;
  unsigned order = (predicate - LLVMIntUGT) % 4;
  bool swaps = order == 0 || order == 3;
  if (is_sign_test(predicate, b) && bits_in(s, LLVMTypeOf(a)) < 32 && word_of(s, a)->zeros >> 31)
    return (Test){predicate == LLVMIntSLT ? WORD_GEU : WORD_LTU, extended(s, a, false).word[0],
                  constant(s, 1U << (bits_in(s, LLVMTypeOf(a)) - 1))};
  Test test = less_than(s, extended(s, swaps ? b : a, is_signed),
                        extended(s, swaps ? a : b, is_signed), is_signed);
  return order % 2 ? test_negated(s->graph, test) : test;
}
