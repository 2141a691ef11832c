// The table of native words, and of their operands. docs/internals/native-encoding.md has the
// layout.
#pragma once

#include "back/native/field.h"
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Each family with a condition is in the order of OSE_COND_*, and each with a size is in the order
// of the access field: unsigned and signed byte, unsigned and signed half, word.
// clang-format off
typedef enum {
  N_ADD, N_SUB, N_MUL, N_AND, N_OR, N_XOR, N_SLL, N_SRL, N_SRA, N_ROL, N_ROR,
  N_ADDI, N_ADDI_CHECKED, N_MULI_CHECKED, N_ANDI, N_ORI, N_XORI, N_SLLI, N_SRLI, N_SRAI,
  N_RORI, N_SEXTB, N_SEXTH, N_LUI, N_LI,
  N_SEQ, N_SNE, N_SLT, N_SGE, N_SLTU, N_SGEU,
  N_BEQ, N_BNE, N_BLT, N_BGE, N_BLTU, N_BGEU,
  N_BEQI, N_BNEI, N_BLTI, N_BGEI, N_BLTUI, N_BGEUI, N_BODD, N_BEVEN,
  N_JUMP, N_CALL, N_POINT, N_GATE, N_MOVE, N_JUMP_TO, N_LEAVE, N_SWITCH, N_SWITCH_AND_LEAVE,
  N_LBU, N_LB, N_LHU, N_LH, N_LW,
  N_LBU_AT, N_LB_AT, N_LHU_AT, N_LH_AT, N_LW_AT,
  N_SB, N_SH, N_SW, N_ADVANCEI, N_ADVANCE, N_INDEX,
  N_TYPED_LOAD, N_TYPED_LOAD_AT, N_TYPED_STORE, N_TYPED_ADVANCEI, N_TYPED_ADVANCE, N_TYPED_INDEX,
  N_DIVIDE, N_HIGH, N_QUOTIENT, N_REMAINDER, N_GET_TAG, N_SET_TAG,
  N_GET_BOUNDS, N_GET_ATTRIBUTES, N_SET_DESCRIPTOR, N_GET_FAULT, N_GET_HIGH, N_GET_POINTER,
  N_IN, N_OUT, N_SET_CODE,
  NATIVE_OP_COUNT,
} NativeOp;
// clang-format on

// On a condition, or always; to a target.
static inline bool native_is_branch(NativeOp op) {
  return op >= N_BEQ && op <= N_JUMP;
}

static inline bool native_jumps_to_pointer(NativeOp op) {
  return op >= N_JUMP_TO && op <= N_SWITCH_AND_LEAVE;
}

static inline bool native_loads(NativeOp op) {
  return (op >= N_LBU && op <= N_LW_AT) || op == N_TYPED_LOAD || op == N_TYPED_LOAD_AT;
}

static inline bool native_stores(NativeOp op) {
  return (op >= N_SB && op <= N_SW) || op == N_TYPED_STORE;
}

static inline bool native_takes_index(NativeOp op) {
  return (op >= N_LBU_AT && op <= N_LW_AT) || op == N_INDEX || op == N_TYPED_LOAD_AT ||
         op == N_TYPED_INDEX;
}

// A register, as a word names it. Privilege inverts the bank.
#define ROW(bank, number) ((bank) << 6 | (number))
enum { PRIVILEGED_FLIP = ROW(3, 0) };
static const char native_banks[] = "RPXK";

// Members that an operation does not use are zero.
typedef struct {
  NativeOp op;
  int32_t dest, a, b; // rows; `b` is the constant in a branch that has one
  int32_t imm;        // a constant, offset, port or target
  int32_t detail;     // the checks, a width, the bits dropped, the hint, the access or the scale
} Native;

typedef enum { SLOT_ROW, SLOT_NUMBER, SLOT_ADDRESS, SLOT_DETAIL } SlotKind;

// One operand: where it stands in a Native, and in one or two fields of the word.
typedef struct {
  SlotKind kind;
  size_t member;
  int high, low;
  bool is_signed, has_upper;
  int upper_high, upper_low;
} Slot;

typedef enum { ANY_BANK, RAW_BANK, TYPED_BANK } Banks;

typedef struct {
  const char *name;
  uint32_t pattern;
  Banks banks;
  const Slot *slots[5]; // in the order of assembly text; ends with NULL
} NativeForm;

extern const NativeForm native_forms[NATIVE_OP_COUNT];

static inline int32_t *native_member(Native *native, const Slot *slot) {
  return (int32_t *)((char *)native + slot->member);
}
