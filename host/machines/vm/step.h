// The program as the interpreter runs it: one step for each instruction that does something.
#pragma once

#include "program/program.h"

// The last row are runs of steps that are dispatched as one.
// clang-format off
#define STEP_KINDS(X)                                                                              \
  X(END) X(CONSTANT) X(BAD_CONSTANT) X(CND) X(JUMP) X(JUMP_TO_POINTER) X(PLIMM) X(PCP)             \
  X(OR) X(XOR) X(AND) X(SBX) X(ADD) X(SUB) X(MUL) X(SHL) X(SAR) X(DIV) X(MOD) X(COMPARE) X(TEST)   \
  X(PADD) X(LMEM) X(SMEM) X(ALLOCATE) X(FREE) X(ENTER) X(LEAVE)                                    \
  X(PLMEM) X(PSMEM) X(PNULL) X(RELATE) X(PUSH) X(POP) X(WIDE)                                      \
  X(FLIMM) X(FCP) X(CNVIF) X(CNVFI) X(FCOMPARE) X(FADD) X(FSUB) X(FMUL) X(FDIV)                    \
  X(WMOV) X(WADD) X(WSUB) X(WMUL) X(WAND) X(WOR) X(WXOR) X(WSHL) X(WSHR) X(WSAR) X(WMULH) X(WDIV)  \
  X(WREM) X(WADDI) X(WANDI) X(WORI) X(WXORI) X(WSHLI) X(WSHRI) X(WSARI) X(WINDEX) X(WSET) X(WMASK) \
  X(WLOAD) X(WLOADX) X(WSTORE) X(WGET) X(WPUT) X(WADDR) X(WBRANCH) X(WBRANCHI) X(WCALL) X(WCALLR)  \
  X(WJUMP) X(WRUNTIME) X(SHIFT_FRAME) X(UNTAG) X(SKIP) X(STOP) X(CONTROL) X(RETURN) \
  X(WINVOKE) X(WCOMPARTMENT) X(WPROBE) X(WAPART) X(WROL) X(WROR) X(WFIELD) X(WSIGN8)           \
  X(WSIGN16) X(WFRAME)                                                                             \
  X(CND_JUMP) X(COMPARE_CND) X(COMPARE_CND_JUMP) X(FCOMPARE_CND_JUMP) X(PADD_LMEM) X(PADD_SMEM)
// clang-format on

#define STEP_CONSTANT_NAME(name) STEP_##name,
typedef enum { STEP_KINDS(STEP_CONSTANT_NAME) } StepKind;

// A comparison is the set of orders in which it holds. For TEST, the AND is EQUAL to zero or not.
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_NONE = 8 };

// The types of a pointer or an access, besides the element types.
enum { TYPE_UNSET = 0, TYPE_CODE = -1, TYPE_SYSTEM_ENTRY = -2 };

typedef struct Step Step;
struct Step {
  const void *handler;       // where the interpreter goes for this step
  const Instruction *source; // NULL for the END that follows the program
  const Step *target;        // where a jump leads, a code pointer points, or a false CND goes on
  StepKind kind;
  StepKind run;        // the longest run of steps that starts here,
  bool after_constant; // or, if this is set, after this CONSTANT
  uint8_t prefixes, dest, a, b, pointer, bit;
  uint8_t a_bit, b_bit; // the tags that the sources need
  uint8_t orders;
  uint8_t mode, type; // of a word instruction
  int32_t value;      // a constant, or the type of an access
};

// Returns the steps, which end with END. A RETURN lies before the first. `step_from` gets the
// first step at or after each instruction, and one entry more.
Step *steps_new(const Program *program, int *step_from);
void steps_free(Step *steps);

// For a program with stops whose mode has changed. The steps are left with no handlers.
void steps_decode_again(const Program *program, Step *steps);
