// How a run ended, in the same terms for the vm and the core.
#pragma once

#include "back/native/machine.h"
#include "program/wide.h"

#define TRAP_CONSTANT(name) TRAP_##name,
typedef enum { TRAP_NONE, TRAPS(TRAP_CONSTANT) TRAP_COUNT } Trap;

typedef enum { STATUS_EXIT, STATUS_TRAP, STATUS_REJECTED, STATUS_STOPPED } Status;

typedef struct {
  int32_t value; // meaningless, and reported as 0, when `bit` is 0
  int32_t bit;
} IntegerState;

typedef struct {
  double value;
  int32_t bit; // 32 or 64; 0 if it is undefined
} RealState;

typedef enum { POINTER_UNSET, POINTER_CODE, POINTER_DATA, POINTER_DEAD } PointerKind;

// `type`, `index` and `count` are known only for POINTER_DATA. On the core, the index of a
// POINTER_CODE is its address.
typedef struct {
  PointerKind kind;
  int type;
  int64_t index, count;
} PointerState;

// Where an integer would point if it had a pointer's mark.
typedef struct {
  PointerState pointer; // in bytes
  int label;            // of the program's object, or -1 for one that was made while it ran
} Likeness;

enum { MOST_CALLERS = 32, MOST_REPORTED_THREADS = 32 };

// Where a thread waits.
typedef struct {
  int number;
  int owner;       // the thread that it waits for, or 0
  int instruction; // or -1
  int callers[MOST_CALLERS], caller_count;
} ThreadState;

typedef struct {
  Status status;
  int32_t exit_code;
  Trap trap;
  int instruction;           // the index of the one that trapped, or -1
  char detail[160];          // more about the trap, such as why a system call was refused
  uint64_t cycles;           // the vm counts instructions
  int callers[MOST_CALLERS]; // after a trap in C: the calls that led there, innermost first
  int caller_count;
  int thread; // its number, or 0 if there has been only one
  bool is_in_handler;
  ThreadState threads[MOST_REPORTED_THREADS]; // after DEADLOCK, by number
  int thread_count;
  bool has_registers;
  bool destination_lost; // the trapping instruction may have written its destination
  IntegerState integers[REGISTER_COUNT];
  int32_t digits[REGISTER_COUNT][MOST_DIGITS]; // of those with more than 32 bits
  PointerState pointers[REGISTER_COUNT];
  RealState reals[REGISTER_COUNT];
  Likeness likenesses[REGISTER_COUNT]; // of the R registers, after TYP_MISMATCH
} Outcome;

// An activity is a thread, by its number, or one of these.
enum { ACTIVITY_HANDLERS = 0, ACTIVITY_IDLE = -1 };

static inline int outcome_activity(const Outcome *outcome) {
  return outcome->is_in_handler ? ACTIVITY_HANDLERS : MAX(outcome->thread, MAIN_THREAD);
}

// "BAD_BITS" and so on.
const char *trap_name(Trap trap);

// Its number on the core, and for TRY.
int trap_number(Trap trap);

// "exit", "trap", "rejected" or "stopped".
const char *status_name(Status status);

// An R register of any width.
void outcome_get_integer(const Outcome *outcome, int number, mpz_t value);
void outcome_set_integer(Outcome *outcome, int number, const mpz_t value, int bit);

// These three record an ending, and return false for "the program does not go on".
bool outcome_exit(Outcome *outcome, int32_t code);
bool outcome_stop(Outcome *outcome, const char *reason);
bool outcome_trap(Outcome *outcome, Trap trap, const char *format, ...) G_GNUC_PRINTF(3, 4);
