// A machine that has paused at a stop or trapped, in the same terms for the vm and the core. It is
// all that the debugger knows of either; vm/halt.c and cable/halt.c fill it in.
#pragma once

#include "machines/outcome/backtrace.h"
#include <signal.h>

enum { UNKNOWN_BITS = -1 }; // the width of every register after a change of mode

// A register, a word of memory or an element of an array.
typedef struct {
  int bit; // of an integer; 0 if it is undefined
  uint32_t value;
  PointerState pointer; // unset if it is an integer
  uint32_t address;     // of a pointer
  int instruction;      // that a pointer to code leads to; -1 for the system's entry
  const void *array;    // the machine's own, if `address` is not enough to find the data
} Cell;

typedef struct {
  Cell integers[REGISTER_COUNT]; // in C, these hold the pointers too
  Cell pointers[REGISTER_COUNT];
  RealState reals[REGISTER_COUNT];
  int32_t digits[REGISTER_COUNT][MOST_DIGITS]; // of the integers with more than 32 bits
} RegisterFile;

// What ENTER or PPUSH has put on the stack.
typedef struct {
  bool is_frame;
  int bytes; // this and the address are 0 where the stack is not in the program's memory
  uint32_t address;
  uint64_t integers, pointers, reals; // a bit for each register that a frame saves
  Cell pushed;
} SavedEntry;

// Where a resumed program pauses, besides breakpoints. A machine may pause at other stops too.
typedef struct {
  enum { UNTIL_BREAKPOINT, UNTIL_ANY_STOP, UNTIL_OUTSIDE, UNTIL_RETURN, UNTIL_AS_BEFORE } until;
  int first, last; // the instructions of two stops: to pause outside them, or on return at `first`
  size_t depth;    // of the Caller to return to
  bool is_in_c;    // that caller
} StepRange;

typedef struct {
  int number, priority;
  bool is_waiting;
  int owner; // the thread that it waits for, or 0
} LiveThread;

typedef struct Halt Halt;
struct Halt {
  // The aligned word of an object that has the pointer's byte. False if that is not memory.
  bool (*read_word)(Halt *, Cell pointer, Cell *word);

  // The element so many after the one that the pointer leads to. The caller checks the bounds.
  bool (*read_element)(Halt *, Cell pointer, int64_t offset, Cell *element);

  // These change what those two read. They refuse a pointer into a frame, which no program has.
  bool (*write_word)(Halt *, Cell pointer, Cell word);
  bool (*write_element)(Halt *, Cell pointer, int64_t offset, Cell element);

  // Only in the activity that halted. False if the machine has no place for that register.
  bool (*write_register)(Halt *, int bank, int number, Cell cell, RealState real);

  // LiveThreads, in any order.
  GArray *(*list_threads)(Halt *);

  // Turns all else here to another activity, or back. False, with no change, if its place is not
  // known. The halted one goes on all the same, but a StepRange is about the one that was last
  // seen.
  bool (*look_at)(Halt *, int activity);

  // A pointer to the start of a label's data; unset if that is not in memory.
  Cell (*label_pointer)(Halt *, int label);

  // Puts back the registers that one of stack.saved holds.
  SavedEntry (*restore)(Halt *, int entry, RegisterFile *registers);

  void (*set_breakpoint)(Halt *, int stop_instruction, bool is_set);
  void (*set_mode)(Halt *, bool is_fast); // `registers` follow. NULL for code in the flash.

  // Once the machine is out of reach, reads give zeros. The run then ends with the machine's error.
  bool (*is_lost)(const Halt *);

  const struct Rom *rom;  // for disassembly; NULL on the vm
  const Outcome *outcome; // has the instruction; its status is STOPPED, or TRAP
  RegisterFile registers;
  StackView stack;
  Cell frame_base; // of C
};

// Whom a machine tells that it has halted.
typedef struct HaltHandler HaltHandler;
struct HaltHandler {
  // True to go on, as `range` says. That is ignored after a trap.
  bool (*on_halt)(HaltHandler *, Halt *, StepRange *range);
  volatile sig_atomic_t *wants_pause; // at the next stop, if it is not 0
};

static inline Cell cell_advance(Cell pointer, int64_t bytes) {
  pointer.value += (uint32_t)bytes;
  pointer.address += (uint32_t)bytes;
  pointer.pointer.index += (int32_t)bytes;
  return pointer;
}
