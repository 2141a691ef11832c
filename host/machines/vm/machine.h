// The interpreter's state. A function that executes an instruction returns false if the run ends
// there, having said why in the outcome.
#pragma once

#include "machines/outcome/functions.h"
#include "machines/vm/thread.h"
#include "program/device.h"
#include "program/word.h"

// The interpreter's loop has a copy of such a function for each use, with its constants folded.
#define INLINE static inline __attribute__((always_inline))

// The vm counts an instruction as a cycle of this clock.
enum { NOMINAL_KHZ = 48000, CYCLES_PER_TICK = NOMINAL_KHZ };

typedef enum { OWNER_DATA, OWNER_HEAP, OWNER_STACK, OWNER_FILE } Owner;

// The record outlives the array, and is used again with another serial number.
typedef struct Array Array;
struct Array {
  uint64_t serial; // 0 while the record is free
  int64_t count;
  void *elements;
  bool *defined;
  int type, bits; // of an element
  Owner owner;
  int compartment;
  int device_at, device_words; // the index of a device's DATA, or 0
  Array *next_free;
};

// The tag of a register after the debugger has changed the mode. It passes every check.
enum { UNKNOWN_WIDTH = 63 };

typedef struct {
  Array *array;    // NULL unless it points to data
  uint64_t serial; // the array is alive while its record has this number
  union {
    int64_t index;
    const Step *step;
  };
  int type;
} Pointer;

typedef struct {
  double value; // with tag 32, always one that a single holds
  int32_t bit;
} Real;

// Frames, pushed values, and the entries of stack arrays.
typedef struct {
  uint8_t *bytes;
  size_t floor, top, room; // below the floor lie outer contexts'
} Frames;

typedef struct {
  GPtrArray *records; // Array, alive or free
  Array *free_records;
  uint64_t last_serial;
  size_t heap_bytes, stack_bytes; // in use
  Frames frames;
} Memory;

typedef struct {
  const Step *handlers[INTERRUPT_SOURCES];
  Activity *other; // the handlers' or, while one runs, the thread's
  int compartment;
  bool is_in_handler;
  bool has_come; // since the last WAIT
} Interrupts;

typedef struct {
  GPtrArray *order; // Thread, by priority and turn
  int last_number;
  bool has_ticks, must_choose;
  uint64_t next_tick;
} Threads;

// So many code pointers from this one.
typedef struct {
  uint32_t first, count;
} CodeRange;

typedef struct {
  CodeRange code;
  Charge most;
  int64_t most_stack, most_cycles;
  int highest_priority; // negative if it may have no threads
  bool is_guest;
  uint64_t restarts;
} Compartment;

typedef struct {
  IntegerState integers[REGISTER_COUNT];
  Pointer pointers[REGISTER_COUNT];
  Real reals[REGISTER_COUNT];
  mpz_t wide[REGISTER_COUNT], exact; // see wide.h
  GArray *saved_digits;
  Memory memory;
  Array **data; // what each data label names
  Objects objects;
  Interrupts interrupts;
  Threads threads;
  Thread *thread; // that runs, or ran last
  Compartment compartments[MOST_COMPARTMENTS];
  CodeRange code;     // of the running one
  uint64_t now;       // in cycles: one for each instruction, and those that passed in waits
  uint64_t next_poll; // the count of instructions at which to attend to the world outside
  const Step *step;   // the next, whenever the interpreter's loop does not have it
  Step *steps;
  size_t step_count; // without the END
  bool is_at_stop;
  struct VmHalt *halt; // NULL without a debugger
  const Program *program;
  FunctionMap functions; // once a backtrace has needed it
  Services *services;
  struct Board *board;
  const Device **devices; // for each instruction, once it has been looked up
  Outcome *outcome;
} Machine;

INLINE bool trap(Machine *m, Trap cause) {
  m->outcome->status = STATUS_TRAP;
  m->outcome->trap = cause;
  return false;
}

INLINE void trap_withdraw(Machine *m) {
  m->outcome->status = STATUS_EXIT;
  m->outcome->trap = TRAP_NONE;
  *m->outcome->detail = '\0';
}

// Where code returns to when the runtime has called it.
INLINE const Step *return_step(const Machine *m) {
  return m->steps - 1;
}

INLINE void enter_compartment(Machine *m, int compartment) {
  m->objects.compartment = compartment;
  m->code = m->compartments[compartment].code;
}

// The scheduler then chooses before the next instruction of any thread.
INLINE void reschedule(Machine *m) {
  m->threads.must_choose = true;
  m->next_poll = 0;
}

// It is freed once another runs.
INLINE void finish_thread(Machine *m) {
  m->thread->has_finished = true;
  g_ptr_array_remove(m->threads.order, m->thread);
  reschedule(m);
}

// Empties the innermost context's stack of frames.
INLINE void drop_frames(Memory *memory) {
  memory->stack_bytes -= memory->frames.top - memory->frames.floor;
  memory->frames.top = memory->frames.floor;
}

// Traps unless the condition holds.
#define REQUIRE(condition, cause)                                                                  \
  do {                                                                                             \
    if (__builtin_expect(!(condition), false))                                                     \
      return trap(m, TRAP_##cause);                                                                \
  } while (0)
