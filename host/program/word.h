// What the word instructions share: conditions, runtime services and the remarks that describe C
// functions. See docs/reference/word-instructions.md.
#pragma once

#include "program/program.h"

// The compiler scales an index exactly only as far as LARGEST_OBJECT.
enum { LARGEST_OBJECT = 1 << 29, LARGEST_FRAME = 1 << 16 };

// An index that the core's pointers survive, times a scale below the first, is below the second.
enum { PROBED_SCALES = 1 << 13, PROBED_DISTANCE = 1 << 30 };

enum { WORD_CONSTANT_FORM = OP_WADDI - OP_WADD };

// The mode of a WOBJECT. Each context has its own copy of an own object.
enum { OBJECT_WRITABLE, OBJECT_READ_ONLY, OBJECT_OWN, OBJECT_MODES };

// Below WORD_PARITY, flipping bit 0 gives the opposite condition.
typedef enum { WORD_EQ, WORD_NE, WORD_LT, WORD_GE, WORD_LTU, WORD_GEU, WORD_PARITY } WordCondition;

// A service takes so many words from R30 up, and leaves so many there. C calls one as
// __osecpu_name, and assembly knows its number as SERVICE_NAME. The numbers are stored in files, so
// add new ones at the end.
// clang-format off
#define WORD_SERVICES(X)                                                                           \
  X(SYSTEM, 9, 3) X(ABORT, 0, 0) X(CYCLES, 0, 2) X(KHZ, 0, 1)                                       \
  X(ALLOCATE, 1, 1) X(FREE, 1, 0) X(SIZE, 1, 1)                                                    \
  X(LOCAL, 1, 1) X(MARK, 0, 1) X(RELEASE, 1, 0) X(DEPTH, 0, 1) X(UNWIND, 1, 0)                     \
  X(ADD32, 2, 1) X(SUB32, 2, 1) X(MUL32, 2, 1) X(DIV32, 2, 1) X(COMPARE32, 2, 1)                   \
  X(FROM_INT32, 1, 1) X(TO_INT32, 1, 1) X(CONVERT32, 1, 2)                                         \
  X(ADD64, 4, 2) X(SUB64, 4, 2) X(MUL64, 4, 2) X(DIV64, 4, 2) X(COMPARE64, 4, 1)                   \
  X(FROM_INT64, 1, 2) X(TO_INT64, 2, 1) X(CONVERT64, 2, 1)                               \
  X(LOAD, 1, 1) X(STORE, 2, 0) X(RESIZE, 2, 1) X(ALLOCATE_ALIGNED, 2, 1) X(OVERRUN, 0, 0)      \
  X(LOCAL_ALIGNED, 2, 1) X(HANDLE, 2, 0) X(WAIT, 0, 0)                                             \
  X(TRY, 3, 1) X(RETURN, 1, 0) X(SPAWN, 4, 1) X(FINISH, 0, 0) X(AWAIT, 4, 1) X(YIELD, 0, 0)        \
  X(NOTIFY, 0, 0) X(SELF, 0, 1) X(PRIORITY, 1, 1) X(TICKS, 0, 1) X(CLAIM, 3, 1) X(EXCHANGE, 4, 1)  \
  X(LEND, 3, 1) X(RESTART, 1, 1) X(USAGE, 1, 2) X(EXCHANGE64, 5, 2) X(INPUT, 0, 1)              \
  X(IN_HANDLER, 0, 1) X(REFUSE, 0, 0) X(IS_DEAD, 1, 1)
// clang-format on

#define SERVICE_CONSTANT(name, arguments, results) SERVICE_##name,
typedef enum { WORD_SERVICES(SERVICE_CONSTANT) SERVICE_COUNT } Service;

// HANDLE traps with API_ERROR for any other source.
enum { INTERRUPT_SOURCES = 7 };

// SYSTEM takes these two in place of P31 and P32.
enum { SYSTEM_BYTES = 0x2E, SYSTEM_NUMBERS = 0x2F };

// What COMPARE32 and COMPARE64 give.
enum { REAL_EQUAL = 1, REAL_GREATER = 2, REAL_LESS = 4, REAL_UNORDERED = 8 };

// Kinds of REM. A scope is a function, or a copy of one that was inlined into another scope.
enum {
  REMARK_SCOPE = 0x100, // numbers: the SCOPE_ fields. Scopes count from 1, in the program's order.
  REMARK_IN_SCOPE,      // the scope of the code that follows, or 0; and any bytes that WFRAME has
                        // lowered
  REMARK_COMPARTMENT,   // the bytes of the name of the compartment that it stands in
  REMARK_RESIDENT,      // none: a handler may run the code at the next label
};
enum { SCOPE_PARENT, SCOPE_RETURN_REGISTER, SCOPE_CALL_FILE, SCOPE_CALL_LINE, SCOPE_NAME };

static inline bool is_word_instruction(Opcode op) {
  return op >= OP_WMOV && op <= OP_WCOMPARTMENT;
}

static inline bool is_word_call(Opcode op) {
  return op == OP_WCALL || op == OP_WCALLR || op == OP_WINVOKE;
}

// These change every R register but R39, and what lies below the frame base.
static inline bool service_acts_as_call(Service service) {
  return service == SERVICE_TRY || service == SERVICE_AWAIT || service == SERVICE_YIELD;
}

static inline bool uses_service(const Program *program, Service service) {
  for (int i = 0; i < program_length(program); i++)
    if (program_at(program, i)->op == OP_WRUNTIME && program_at(program, i)->mode == (int)service)
      return true;
  return false;
}

static inline bool is_initialiser_at(const Program *program, int index) {
  return index < program_length(program) &&
         (program_at(program, index)->op == OP_WINIT || program_at(program, index)->op == OP_WLINK);
}
