// The table of instructions, which the reader, writer, verifier, printer and assembler share.
#pragma once

#include "program/instruction.h"

typedef enum {
  OPERAND_R,
  OPERAND_P,
  OPERAND_F,
  OPERAND_WIDTH, // of an integer
  OPERAND_FLOAT_WIDTH,
  OPERAND_TYPE,
  OPERAND_LABEL,
  OPERAND_OPT,
  OPERAND_SAVED,  // how many registers a frame holds
  OPERAND_SIGNED, // a constant
  OPERAND_NUMBER, // unsigned

  // These have no int32_t field.
  OPERAND_ZERO,     // reserved; only on the wire
  OPERAND_REAL,     // Instruction.real
  OPERAND_ELEMENTS, // DATA's Instruction.items; always the last operand
  OPERAND_NUMBERS,  // REM's Instruction.items; always the last operand
} OperandKind;

typedef struct {
  OperandKind kind;
  const char *role; // for messages: "destination", "width"
  size_t offset;    // of its field in Instruction
  bool not_3f;      // a register that may not be number 3F
  bool may_be_zero; // a width
  uint32_t limit;   // an OPERAND_NUMBER is below this, unless it is 0
} Operand;

enum { MOST_OPERANDS = 6 };

// Both lists end with NULL.
typedef struct {
  const Operand *wire[MOST_OPERANDS + 1];    // the order in a file
  const Operand *listing[MOST_OPERANDS + 1]; // the order in assembly text
} OperandLists;

typedef struct {
  const char *name;
  const OperandLists *operands;
  Opcode op;
  uint32_t prefixes; // those that it takes
} OpcodeInfo;

// Both return NULL if there is no such instruction.
const OpcodeInfo *opcode_info(uint32_t op);
const OpcodeInfo *opcode_named(const char *name);

// Of integers, both.
static inline bool opcode_is_arithmetic(Opcode op) {
  return op >= OP_OR && op <= OP_MOD;
}

static inline bool opcode_is_comparison(Opcode op) {
  return op >= OP_CMPE && op <= OP_TSTNZ;
}

static inline bool opcode_has_label(Opcode op) {
  return op == OP_LB || op == OP_PLIMM || op == OP_WADDR || op == OP_WBRANCH || op == OP_WBRANCHI ||
         op == OP_WCALL || op == OP_WLINK || op == OP_WENTRY;
}

// Whether it goes to its label, rather than pointing to it.
static inline bool instruction_jumps(const Instruction *in) {
  return in->op == OP_WBRANCH || in->op == OP_WBRANCHI || in->op == OP_WCALL ||
         (in->op == OP_PLIMM && in->dest == P3F);
}

static inline bool operand_has_field(const Operand *operand) {
  return operand->kind < OPERAND_ZERO;
}

static inline bool operand_is_destination(const Operand *operand) {
  return operand->offset == offsetof(Instruction, dest);
}

static inline int32_t operand_get(const Operand *operand, const Instruction *instruction) {
  return *(const int32_t *)((const char *)instruction + operand->offset);
}

static inline void operand_set(const Operand *operand, Instruction *instruction, int32_t value) {
  *(int32_t *)((char *)instruction + operand->offset) = value;
}

// How FLIMM spells its constant: the mode in a file, and the digit of FLIMM0 to FLIMM3 in text.
typedef enum { REAL_INTEGER, REAL_FRACTION, REAL_SINGLE, REAL_DOUBLE } RealMode;

// The shortest mode that holds the value exactly. It is never REAL_FRACTION.
RealMode real_mode(double value);

// Between a value and its IEEE bits, in REAL_SINGLE or REAL_DOUBLE.
uint64_t real_to_bits(RealMode mode, double value);
double real_from_bits(RealMode mode, uint64_t bits);
