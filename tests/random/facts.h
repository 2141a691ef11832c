// What is known at one point of a program under construction, on every path that reaches it.
#pragma once

#include "program/program.h"

typedef struct {
  int64_t low, high;
} Range;

typedef struct {
  Range value, tag;
} IntegerFact;

// A pointer into a live array, all of whose elements are defined. Nothing is known if `type` is 0.
typedef struct {
  int array; // the P register that holds the array's start
  int type, count;
  Range index;
} PointerFact;

typedef struct {
  IntegerFact integers[REGISTER_COUNT];
  PointerFact pointers[REGISTER_COUNT];
} Facts;

// Reasons for which an instruction may trap.
enum {
  RISK_TAG = 1,
  RISK_DIFFERENCE = 2,
  RISK_OVERFLOW = 4,
  RISK_COUNT = 8,
  RISK_ZERO = 16,
  RISK_POINTER = 32,
};

static inline Range exactly(int64_t value) {
  return (Range){value, value};
}

static inline bool within(Range inner, Range outer) {
  return inner.low >= outer.low && inner.high <= outer.high;
}

Range width_range(int bit);
Range type_range(int type);

// Updates the facts for an integer or pointer instruction, and returns its risks. Where the
// sources are known exactly, a risk is a certainty. Float tags are left to the caller.
unsigned facts_apply(Facts *facts, const Instruction *instruction);

// Keeps what holds in both.
void facts_join(Facts *facts, const Facts *other);

// Of the word instructions that calculate.
static inline bool word_takes_constant(Opcode op) {
  return op >= OP_WADDI && op <= OP_WSARI;
}

static inline bool word_takes_b(Opcode op) {
  return (op > OP_WMOV && op < OP_WADDI) || op == OP_WROL || op == OP_WROR;
}
