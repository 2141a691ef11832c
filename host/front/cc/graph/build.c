#include "front/cc/graph/build.h"

enum { DEEPEST_SUM = 4 };

static uint32_t low_bits(int count) {
  return count >= 32 ? ~0U : (1U << count) - 1;
}

static int leading_zeros(const Node *node) {
  return ~node->zeros ? __builtin_clz(~node->zeros) : 32;
}

static int trailing_zeros(const Node *node) {
  return ~node->zeros ? __builtin_ctz(~node->zeros) : 32;
}

static uint32_t zeros_outside(int low, int high) {
  return low_bits(low) | ~low_bits(32 - CLAMP(high, 0, 32));
}

static uint32_t fold(Kind kind, uint32_t a, uint32_t b) {
  switch (kind) {
  case N_ADD: return a + b;
  case N_SUB: return a - b;
  case N_MUL: return a * b;
  case N_AND: return a & b;
  case N_OR: return a | b;
  case N_XOR: return a ^ b;
  case N_SHL: return a << b % 32;
  case N_SHR: return a >> b % 32;
  case N_SAR: return (int32_t)a >> b % 32;
  case N_ROL: return a << b % 32 | a >> -b % 32;
  case N_ROR: return a >> b % 32 | a << -b % 32;
  default: return (uint64_t)a * b >> 32;
  }
}

static uint32_t zeros_of(Kind kind, const Node *a, const Node *b) {
  int low = MIN(trailing_zeros(a), trailing_zeros(b));
  switch (kind) {
  case N_ADD: return zeros_outside(low, MIN(leading_zeros(a), leading_zeros(b)) - 1);
  case N_MUL:
    return zeros_outside(trailing_zeros(a) + trailing_zeros(b),
                         leading_zeros(a) + leading_zeros(b) - 32);
  case N_MULH: return zeros_outside(0, leading_zeros(a) + leading_zeros(b));
  case N_AND: return a->zeros | b->zeros;
  case N_OR:
  case N_XOR: return a->zeros & b->zeros;
  case N_SHL ... N_ROR: return is_immediate(b) ? ~fold(kind, ~a->zeros, b->value) : 0;
  default: return 0;
  }
}

static Node *with_facts(Node *node, uint32_t zeros, int width) {
  node->zeros = zeros;
  node->width = CLAMP(MIN(width, 33 - leading_zeros(node)), 1, 32);
  return node;
}

Node *known_extended(Node *node, int bits, bool is_signed) {
  return with_facts(node, is_signed ? 0 : ~low_bits(bits), is_signed ? bits : 32);
}

static bool has_constant(const Node *node, Kind kind) {
  return node->kind == kind && is_immediate(node->in[1]);
}

static Node *simplify_with(Graph *graph, Kind kind, Node *a, uint32_t b) {
  bool is_shift = kind >= N_SHL && kind <= N_ROR;
  if (!b)
    return kind == N_MUL || kind == N_MULH || kind == N_AND ? node_constant_of(graph, 0) : a;
  if (kind == N_SUB)
    return build_with(graph, N_ADD, a, -b);
  if (kind == N_MUL && !(b & (b - 1)))
    return build_with(graph, N_SHL, a, __builtin_ctz(b));
  if (kind == N_MULH && !(b & (b - 1)))
    return b == 1 ? node_constant_of(graph, 0) : build_with(graph, N_SHR, a, 32 - __builtin_ctz(b));
  if (kind == N_AND && !~(b | a->zeros))
    return a;
  if (kind == N_OR && !(b & ~a->zeros) && (int32_t)b > 0)
    return build_with(graph, N_ADD, a, b);
  if (kind == N_XOR && b == 1 && a->kind == N_SET)
    return build_set(graph, (Test){a->mode ^ 1, a->in[0], a->in[1]});
  if (has_constant(a, kind) && !is_shift && kind != N_MULH)
    return build_with(graph, kind, a->in[0], fold(kind, a->in[1]->value, b));
  if (has_constant(a, kind) && is_shift && b < 32 && (uint32_t)a->in[1]->value < 32 - b)
    return build_with(graph, kind, a->in[0], a->in[1]->value + b);
  return NULL;
}

Node *build(Graph *graph, Kind kind, Node *a, Node *b) {
  bool commutes = kind != N_SUB && (kind < N_SHL || kind == N_MULH);
  if (is_immediate(a) && is_immediate(b))
    return node_constant_of(graph, fold(kind, a->value, b->value));
  if (is_immediate(a) && commutes)
    return build(graph, kind, b, a);
  Node *simpler = is_immediate(b) ? simplify_with(graph, kind, a, b->value) : NULL;
  if (simpler)
    return simpler;
  if (kind == N_SUB && a->kind == N_ADD && (a->in[0] == b || a->in[1] == b))
    return a->in[a->in[0] == b];
  uint32_t zeros = zeros_of(kind, a, b);
  if (!~zeros || (a == b && (kind == N_SUB || kind == N_XOR)))
    return node_constant_of(graph, 0);
  int wider = MAX(a->width, b->width);
  int width = kind == N_ADD || kind == N_SUB     ? wider + 1
              : kind >= N_AND && kind <= N_XOR   ? wider
              : kind == N_SAR && is_immediate(b) ? a->width - (b->value & 31)
                                                 : 32;
  return with_facts(node_add(graph, kind, 2, (Node *[]){a, b}), zeros, width);
}

Node *build_with(Graph *graph, Kind kind, Node *a, uint32_t b) {
  return build(graph, kind, a, node_constant_of(graph, b));
}

static bool is_near(int64_t offset) {
  return offset > -NEAR && offset < NEAR;
}

Node *build_offset(Graph *graph, Node *pointer, int32_t offset) {
  if (is_immediate(pointer) || !offset)
    return build_with(graph, N_ADD, pointer, offset);
  if (has_constant(pointer, N_ADVANCE))
    return build_offset(graph, pointer->in[0], (int32_t)((uint32_t)pointer->in[1]->value + offset));
  return node_add(graph, N_ADVANCE, 2, (Node *[]){pointer, node_constant_of(graph, offset)});
}

// Takes the constant terms out of a sum, and adds them to `offset`, times `scale`.
static Node *without_constants(Graph *graph, Node *sum, int64_t scale, int64_t *offset, int depth) {
  bool scales = has_constant(sum, N_SHL) || has_constant(sum, N_MUL);
  if (depth == DEEPEST_SUM || !is_near(scale) ||
      (!scales && sum->kind != N_ADD && sum->kind != N_SUB))
    return sum;
  Node *a = sum->in[0], *b = sum->in[1];
  if (scales) {
    a = without_constants(graph, a, scale * (int32_t)fold(sum->kind, 1, b->value), offset,
                          depth + 1);
  } else if (is_immediate(b)) {
    *offset += scale * b->value;
    return without_constants(graph, a, scale, offset, depth + 1);
  } else {
    a = without_constants(graph, a, scale, offset, depth + 1);
    b = without_constants(graph, b, sum->kind == N_SUB ? -scale : scale, offset, depth + 1);
  }
  return a == sum->in[0] && b == sum->in[1] ? sum : build(graph, sum->kind, a, b);
}

Node *build_scale(Graph *graph, Node *index, int32_t scale) {
  int64_t distance = (int64_t)index->value * scale;
  if (is_immediate(index))
    return node_constant_of(graph, distance == (int32_t)distance ? distance : OUT_OF_REACH);
  if (scale <= 1)
    return build_with(graph, N_MUL, index, scale);
  return node_add(graph, N_SCALE, 2, (Node *[]){index, node_constant_of(graph, scale)});
}

// Small constants move outward, where an access can take them as its offset.
Node *build_advance(Graph *graph, Node *pointer, Node *index, int32_t scale) {
  if (is_immediate(pointer))
    return build(graph, N_ADD, pointer, build_with(graph, N_MUL, index, scale));
  if (is_immediate(index) || !scale)
    return build_offset(graph, pointer, build_scale(graph, index, scale)->value);
  int64_t offset = 0;
  Node *rest = without_constants(graph, index, scale, &offset, 0);
  if (rest != index && is_near(offset))
    return build_offset(graph, build_advance(graph, pointer, rest, scale), (int32_t)offset);
  if (has_constant(pointer, N_ADVANCE) && is_near(pointer->in[1]->value))
    return build_offset(graph, build_advance(graph, pointer->in[0], index, scale),
                        pointer->in[1]->value);
  return node_add(graph, N_ADVANCE, 2, (Node *[]){pointer, build_scale(graph, index, scale)});
}

Node *build_address(Graph *graph, int label) {
  Node *node = node_add(graph, N_ADDRESS, 0, NULL);
  node->value = label;
  return node;
}

Node *build_extend(Graph *graph, Node *a, int bits, bool is_signed) {
  if (bits >= 32 || (is_signed && a->width <= bits))
    return a;
  if (!is_signed)
    return build_with(graph, N_AND, a, low_bits(bits));
  if (bits == 1)
    return known_extended(
        build(graph, N_SUB, node_constant_of(graph, 0), build_with(graph, N_AND, a, 1)), 1, true);
  return build_with(graph, N_SAR, build_with(graph, N_SHL, a, 32 - bits), 32 - bits);
}

static bool is_boolean(const Node *node) {
  return node->zeros >= ~1U;
}

Test test_of(Graph *graph, Node *truth) {
  if (truth->kind == N_SET)
    return (Test){truth->mode, truth->in[0], truth->in[1]};
  return (Test){WORD_NE, build_with(graph, N_AND, truth, 1), node_constant_of(graph, 0)};
}

Test test_negated(Graph *graph, Test test) {
  if (test.condition == WORD_PARITY)
    return (Test){WORD_PARITY, test.a, build_with(graph, N_XOR, test.b, 1)};
  return (Test){test.condition ^ 1, test.a, test.b};
}

// c < x is x >= c + 1, which puts the constant where a branch can hold it.
static Test constant_last(Graph *graph, Test test) {
  if (!is_immediate(test.a) || is_immediate(test.b))
    return test;
  if (test.condition <= WORD_NE)
    return (Test){test.condition, test.b, test.a};
  if (test.a->value == (test.condition >= WORD_LTU ? -1 : INT32_MAX))
    return test;
  return (Test){test.condition ^ 1, test.b, build_with(graph, N_ADD, test.a, 1)};
}

// LLVM tests a character's range in 8 bits. In 32, the sum need not be cut.
static Test widened_range(Graph *graph, Test test) {
  if ((test.condition | 1) != WORD_GEU || !is_immediate(test.b) || !has_constant(test.a, N_AND) ||
      !is_number(test.a->in[1], 0xFF) || !has_constant(test.a->in[0], N_ADD))
    return test;
  Node *byte = test.a->in[0]->in[0];
  uint32_t low = -(uint32_t)test.a->in[0]->in[1]->value & 0xFF, span = test.b->value;
  bool wraps = low + span > 0x100;
  if (wraps)
    low = (low + span) & 0xFF, span = 0x100 - span;
  uint32_t limit = byte->zeros >= ~0xFFU ? 0x100 : byte->width <= 8 ? 0x80 : 0;
  if ((uint32_t)test.b->value > 0xFF || low + span > limit)
    return test;
  return (Test){test.condition ^ wraps, build_with(graph, N_SUB, byte, low),
                node_constant_of(graph, span)};
}

// Looks through a negated truth value.
static Test plain_test(Graph *graph, Test test) {
  test = widened_range(graph, constant_last(graph, test));
  if (test.condition > WORD_NE || !is_boolean(test.a) ||
      !(is_number(test.b, 0) || is_number(test.b, 1)))
    return test;
  bool negates = has_constant(test.a, N_XOR) && is_number(test.a->in[1], 1);
  return (Test){test.condition ^ test.b->value ^ negates, negates ? test.a->in[0] : test.a,
                node_constant_of(graph, 0)};
}

// LLVM compares the low bits of two values through their difference. One may need no mask.
static Test masked_apart(Graph *graph, Test test) {
  if (test.condition > WORD_NE || !is_number(test.b, 0) || !has_constant(test.a, N_AND) ||
      test.a->in[0]->kind != N_XOR || test.a->in[1]->value == 1)
    return test;
  Node *const *values = test.a->in[0]->in, *mask = test.a->in[1];
  return (Test){test.condition, build(graph, N_AND, values[0], mask),
                build(graph, N_AND, values[1], mask)};
}

Test test_for_branch(Graph *graph, Test test) {
  test = masked_apart(graph, plain_test(graph, test));
  if (test.condition <= WORD_NE && is_number(test.b, 0) && test.a->kind == N_AND &&
      is_number(test.a->in[1], 1))
    return (Test){WORD_PARITY, test.a->in[0], node_constant_of(graph, test.condition == WORD_EQ)};
  return test;
}

Node *build_set(Graph *graph, Test test) {
  test = plain_test(graph, test);
  if (is_number(test.b, 0) && test.condition <= WORD_NE && is_boolean(test.a))
    return build_with(graph, N_XOR, test.a, test.condition == WORD_EQ);
  if (is_number(test.b, 0) && test.condition >= WORD_LTU)
    return node_constant_of(graph, test.condition == WORD_GEU);
  if (test.a == test.b)
    return node_constant_of(graph, test.condition == WORD_EQ || test.condition == WORD_GE ||
                                       test.condition == WORD_GEU);
  Node *node = node_add(graph, N_SET, 2, (Node *[]){test.a, test.b});
  node->mode = test.condition;
  return known_extended(node, 1, false);
}

Node *build_mask(Graph *graph, Test test) {
  test = plain_test(graph, test);
  if (is_number(test.b, 0) && test.condition == WORD_LT)
    return build_with(graph, N_SAR, test.a, 31);
  if (is_number(test.b, 0) && test.condition <= WORD_NE && is_boolean(test.a))
    return test.condition == WORD_EQ ? build_with(graph, N_ADD, test.a, -1)
                                     : build_extend(graph, test.a, 1, true);
  Node *node = node_add(graph, N_MASK, 2, (Node *[]){test.a, test.b});
  node->mode = test.condition;
  return known_extended(node, 1, true);
}

// Masking would strip a pointer of its tag.
static bool is_integer(const Node *node) {
  return node->kind == N_CONSTANT || (node->kind >= N_SUB && node->kind <= N_MULH) ||
         node->width < 32;
}

bool select_takes_branch(const Node *yes, const Node *no) {
  return yes != no && !(is_immediate(yes) && is_immediate(no)) &&
         !(is_number(no, 0) && is_integer(yes)) && !(is_number(yes, 0) && is_integer(no));
}

Node *build_phi(Graph *graph, Node *first, Node *second) {
  Node *phi = node_add(graph, N_PHI, 2, (Node *[]){first, second});
  return with_facts(phi, first->zeros & second->zeros, MAX(first->width, second->width));
}

Node *build_select(Graph *graph, Test test, Node *yes, Node *no) {
  if (yes == no)
    return yes;
  bool is_one_less = is_immediate(yes) && is_number(no, (int32_t)(yes->value + 1U));
  if (is_number(yes, 0) || (is_one_less && no->value))
    return build_select(graph, test_negated(graph, test), no, yes);
  if (is_immediate(no) && is_number(yes, (int32_t)(no->value + 1U)))
    return build(graph, N_ADD, build_set(graph, test), no);
  if (!select_takes_branch(yes, no))
    return build(graph, N_XOR,
                 build(graph, N_AND, build_mask(graph, test), build(graph, N_XOR, yes, no)), no);
  test = test_for_branch(graph, test);
  Node *node = node_add(graph, N_SELECT, 4, (Node *[]){test.a, test.b, yes, no});
  node->mode = test.condition;
  return with_facts(node, yes->zeros & no->zeros, MAX(yes->width, no->width));
}
