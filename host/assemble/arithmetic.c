// Code for ASKA's expressions. A constant operand comes last and goes through R3F, and a condition
// is a comparison into R3F, a CND and a jump, because the translator fuses those.
#include "assemble/assembler.h"

typedef struct {
  bool is_constant;
  int32_t value; // or a register's number
} Value;

typedef struct {
  Assembler *as;
  uint64_t usable, busy; // registers for temporary values
  int spare;             // the statement's destination if nothing reads it: the first temporary
} Generator;

static Value generate(Generator *gen, const Node *node, int dest);
static void branch(Generator *gen, const Node *node, bool when, int label);

static uint64_t bit_of(int number) {
  return (uint64_t)1 << number;
}

static Generator generator_for(Assembler *as, const Node *root) {
  Generator gen = {as, (bit_of(FIRST_TEMPORARY + 1) - bit_of(LAST_TEMPORARY)) & ~root->mentions,
                   .spare = NO_REGISTER};
  if (root->token.kind == '=' && root->left->kind == NODE_R && root->left->value != R3F &&
      !(root->right->mentions & root->left->mentions)) {
    gen.spare = root->left->value;
    gen.usable |= bit_of(gen.spare);
  }
  return gen;
}

static int take_temporary(Generator *gen, const Node *node) {
  uint64_t vacant = gen->usable & ~gen->busy;
  if (!vacant) {
    fault(gen->as, node->token, "the expression needs more temporaries than R30 to R3B; split it");
    return FIRST_TEMPORARY;
  }
  bool has_spare = gen->spare != NO_REGISTER && vacant & bit_of(gen->spare);
  int number = has_spare ? gen->spare : 63 - __builtin_clzll(vacant);
  gen->busy |= bit_of(number);
  return number;
}

static void release(Generator *gen, Value value) {
  if (!value.is_constant)
    gen->busy &= ~bit_of(value.value);
}

static Value in_register(int number) {
  return (Value){false, number};
}

static Value constant(int32_t value) {
  return (Value){true, value};
}

static Value move(Generator *gen, Value value, int dest) {
  if (dest == NO_REGISTER || (!value.is_constant && value.value == dest))
    return value;
  if (value.is_constant)
    emit_constant(gen->as, dest, value.value);
  else
    emit(gen->as,
         (Instruction){OP_OR, .dest = dest, .a = value.value, .b = value.value, .bit = 32});
  release(gen, value);
  return in_register(dest);
}

static Opcode opcode_of(int sign) {
  switch (sign) {
  case '+': return OP_ADD;
  case '-': return OP_SUB;
  case '*': return OP_MUL;
  case '/': return OP_DIV;
  case '%': return OP_MOD;
  case '&': return OP_AND;
  case '|': return OP_OR;
  case '^': return OP_XOR;
  case TOKEN_SHL: return OP_SHL;
  case TOKEN_SAR: return OP_SAR;
  case TOKEN_EQ: return OP_CMPE;
  case TOKEN_NE: return OP_CMPNE;
  case '<': return OP_CMPL;
  case TOKEN_GE: return OP_CMPGE;
  case TOKEN_LE: return OP_CMPLE;
  case '>': return OP_CMPG;
  default: return OP_NOP;
  }
}

static bool is_comparison(Opcode op) {
  return op >= OP_CMPE && op <= OP_TSTNZ;
}

// Comparisons are numbered in pairs of opposites.
static Opcode opposite(Opcode op) {
  return op ^ 1;
}

// The operation that gives the same result with its sources swapped, or OP_NOP.
static Opcode mirrored(Opcode op) {
  if (op >= OP_CMPL && op <= OP_CMPG)
    return OP_CMPL + OP_CMPG - op;
  return op == OP_SUB || op == OP_SHL || op == OP_SAR || op == OP_DIV || op == OP_MOD ? OP_NOP : op;
}

static Value load(Generator *gen, const Node *node, Value value, Value other) {
  if (!value.is_constant)
    return value;
  bool r3f_is_taken = !other.is_constant && other.value == R3F;
  return move(gen, value, r3f_is_taken ? take_temporary(gen, node) : R3F);
}

static Value operate(Generator *gen, const Node *node, Opcode op, Value a, Value b, int dest) {
  if (a.is_constant && !b.is_constant && mirrored(op) != OP_NOP)
    return operate(gen, node, mirrored(op), b, a, dest);
  // As in the original, such a division is a shift, and so rounds down.
  if ((op == OP_MUL || op == OP_DIV) && b.is_constant && b.value > 0 && !(b.value & (b.value - 1)))
    return operate(gen, node, op == OP_MUL ? OP_SHL : OP_SAR, a, constant(__builtin_ctz(b.value)),
                   dest);
  b = load(gen, node, b, a);
  a = load(gen, node, a, b);
  release(gen, a);
  release(gen, b);
  if (dest == NO_REGISTER)
    dest = take_temporary(gen, node);
  emit(gen->as, (Instruction){op, .dest = dest, .a = a.value, .b = b.value, .bit = 32,
                              .a_bit = is_comparison(op) ? 32 : 0});
  return in_register(dest);
}

static Value operate_on_children(Generator *gen, const Node *node, Opcode op, int dest) {
  Value a = generate(gen, node->left, NO_REGISTER);
  Value b = generate(gen, node->right, NO_REGISTER);
  return operate(gen, node, op, a, b, dest);
}

// Gives -1 if the node's truth is `when`, and otherwise 0.
static Value test(Generator *gen, const Node *node, bool when, int dest) {
  if (node->token.kind == '!')
    return test(gen, node->left, !when, dest);
  Opcode op = node->kind == NODE_BINARY ? opcode_of(node->token.kind) : OP_NOP;
  op = op == OP_AND ? OP_TSTNZ : op;
  if (is_comparison(op))
    return operate_on_children(gen, node, when ? op : opposite(op), dest);
  Value value = generate(gen, node, NO_REGISTER);
  Value result = operate(gen, node, when ? OP_TSTNZ : OP_TSTZ, value, value, dest);
  // A register of any width can be a condition.
  if (node->kind == NODE_R)
    program_at(gen->as->program, program_length(gen->as->program) - 1)->a_bit = 1;
  return result;
}

static Value generate_logical(Generator *gen, const Node *node, int dest) {
  int result = take_temporary(gen, node), past = label_new(gen->as);
  emit_constant(gen->as, result, 0);
  branch(gen, node, false, past);
  emit_constant(gen->as, result, -1);
  emit_label(gen->as, past, 0);
  return move(gen, in_register(result), dest);
}

static int assigned_register(Generator *gen, const Node *node) {
  if (node->left->kind == NODE_R || node->left->kind == NODE_NAME)
    return register_of(gen->as, node->left, NODE_R);
  if (node->left->kind == NODE_P || node->left->kind == NODE_F)
    return generate(gen, node->left, NO_REGISTER).value;
  fault(gen->as, node->token, "only a register can be assigned to");
  return 0;
}

static Value step(Generator *gen, const Node *node) {
  int number = assigned_register(gen, node);
  return operate(gen, node, OP_ADD, in_register(number),
                 constant(node->token.kind == TOKEN_INCREMENT ? 1 : -1), number);
}

static int assign_pointer(Generator *gen, const Node *node) {
  Assembler *as = gen->as;
  const Node *from = node->right;
  Instruction copy = {OP_PLIMM, .dest = node->left->value};
  if (node_is_text(from)) {
    copy.label = pool_text(as, from);
  } else if (from->kind == NODE_NAME) {
    copy.label = label_named(as, from->token);
  } else {
    bool is_chained = from->token.kind == '=' && from->left->kind == NODE_P;
    copy.op = OP_PCP;
    if (!is_chained && from->kind == NODE_BINARY)
      fault(as, from->token, "a pointer can only be copied here; PADD moves one");
    copy.pointer = is_chained ? assign_pointer(gen, from) : register_of(as, from, NODE_P);
  }
  emit(as, copy);
  return copy.dest;
}

static void effect(Generator *gen, const Node *node) {
  if (node->token.kind == ',') {
    effect(gen, node->left);
    effect(gen, node->right);
  } else if (node->token.kind == '=' && node->left->kind == NODE_P) {
    assign_pointer(gen, node);
  } else {
    release(gen, node->kind == NODE_POSTFIX ? step(gen, node) : generate(gen, node, NO_REGISTER));
  }
}

static Value generate_binary(Generator *gen, const Node *node, int dest) {
  int sign = node->token.kind;
  if (sign == ',') {
    effect(gen, node->left);
    return generate(gen, node->right, dest);
  }
  if (sign == TOKEN_AND || sign == TOKEN_OR)
    return generate_logical(gen, node, dest);
  if (sign != '=' && sign < TOKEN_ASSIGNING)
    return operate_on_children(gen, node, opcode_of(sign), dest);
  int assigned = assigned_register(gen, node);
  return move(gen,
              sign == '='
                  ? generate(gen, node->right, assigned)
                  : operate_on_children(gen, node, opcode_of(sign - TOKEN_ASSIGNING), assigned),
              dest);
}

static Value generate_prefix(Generator *gen, const Node *node, int dest) {
  int sign = node->token.kind;
  if (sign == '!')
    return test(gen, node, true, dest);
  if (sign != '-' && sign != '~')
    return move(gen, step(gen, node), dest);
  Value value = generate(gen, node->left, NO_REGISTER);
  return sign == '-' ? operate(gen, node, OP_SUB, constant(0), value, dest)
                     : operate(gen, node, OP_XOR, value, constant(-1), dest);
}

static Value generate_postfix(Generator *gen, const Node *node, int dest) {
  int old = dest == NO_REGISTER || node->mentions & bit_of(dest) ? take_temporary(gen, node) : dest;
  move(gen, in_register(assigned_register(gen, node)), old);
  step(gen, node);
  return move(gen, in_register(old), dest);
}

// With a `dest`, the value ends up there.
static Value generate(Generator *gen, const Node *node, int dest) {
  switch (node->kind) {
  case NODE_R:
  case NODE_NAME: return move(gen, in_register(register_of(gen->as, node, NODE_R)), dest);
  case NODE_P:
    fault(gen->as, node->token, "a pointer can only be copied here; PADD moves one");
    return constant(0);
  case NODE_F:
    fault(gen->as, node->token, "floats have no operators; use FCP, FADD and their kin");
    return constant(0);
  case NODE_PREFIX: return generate_prefix(gen, node, dest);
  case NODE_POSTFIX: return generate_postfix(gen, node, dest);
  case NODE_BINARY: return generate_binary(gen, node, dest);
  default: return move(gen, constant(node_constant(&gen->as->parser, node)), dest);
  }
}

static void branch(Generator *gen, const Node *node, bool when, int label) {
  int sign = node->token.kind;
  if (node->kind == NODE_CONSTANT) {
    if ((node->value != 0) == when)
      emit_jump(gen->as, label);
  } else if (sign == '!') {
    branch(gen, node->left, !when, label);
  } else if (sign != TOKEN_AND && sign != TOKEN_OR) {
    emit_jump_if(gen->as, test(gen, node, when, R3F).value, label);
  } else if (when == (sign == TOKEN_OR)) {
    branch(gen, node->left, when, label);
    branch(gen, node->right, when, label);
  } else {
    int past = label_new(gen->as);
    branch(gen, node->left, !when, past);
    branch(gen, node->right, when, label);
    emit_label(gen->as, past, 0);
  }
}

// A prefix before the statement goes on each of its operations.
void emit_effect(Assembler *as, const Node *expression) {
  raw_flush(as);
  uint32_t prefixes = as->prefixes;
  int first = program_length(as->program);
  as->prefixes = 0;
  Generator gen = generator_for(as, expression);
  effect(&gen, expression);
  for (int i = first; prefixes && i < program_length(as->program); i++) {
    Instruction *instruction = program_at(as->program, i);
    if (instruction->op >= OP_OR && instruction->op <= OP_MOD)
      instruction->prefixes = prefixes;
  }
}

int emit_value(Assembler *as, const Node *expression) {
  raw_flush(as);
  Generator gen = generator_for(as, expression);
  Value value = generate(&gen, expression, NO_REGISTER);
  return value.is_constant ? move(&gen, value, take_temporary(&gen, expression)).value
                           : value.value;
}

void emit_branch(Assembler *as, const Node *condition, bool when, int label) {
  raw_flush(as);
  Generator gen = generator_for(as, condition);
  branch(&gen, condition, when, label);
}
