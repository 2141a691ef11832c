// What the vm knows of a thread.
#pragma once

#include "machines/services/services.h"
#include "machines/vm/objects.h"
#include "machines/vm/step.h"

#define NO_LIMIT (INT64_MAX / 2)

// In one thread.
enum { MOST_CONTEXTS = VM_STACK_LIMIT / 512 };

// The scheduler looks at each in turn.
enum { MOST_THREADS = 256 };

typedef struct Activity Activity;

// The parts of the thread's stacks that a context may use.
typedef struct {
  int64_t stack_floor, stack_top;
  int locals;
  size_t frames;
} Enclosure;

// See contexts.h.
typedef struct {
  const Step *call; // the WINVOKE or TRY; NULL for a thread's first
  int compartment, results;
  uint64_t restarts; // of the compartment, when the context began
  bool crosses;      // its caller is another compartment
  bool catches;
  int64_t cycles_left;
  int64_t base;       // of its first frame
  Reference way_back; // R39 at a TRY
  Reference record;   // of a fault
  Enclosure outer;
} Context;

// The arguments of AWAIT.
typedef struct {
  Reference word;
  int32_t value;
  uint32_t deadline;
  int owner;
} Wait;

typedef struct {
  int number, priority;
  Activity *parked; // NULL while it runs
  Object *room;     // stands for the memory that it takes on the core
  GArray *contexts; // Context, the innermost last
  bool has_finished, is_waiting;
  Wait wait;
  uint64_t spent, ran_from; // cycles since the last tick, up to when it last began to run
  CallProgress call;
  uint64_t busy_until;   // its system call lasts until then
  bool awaits_interrupt; // in WAIT
} Thread;

static inline Context *context_at(const Thread *thread, int index) {
  return &g_array_index(thread->contexts, Context, index);
}

static inline Context *innermost(const Thread *thread) {
  return context_at(thread, (int)thread->contexts->len - 1);
}

// The index of the context by which the thread came into its present compartment.
static inline int way_in(const Thread *thread) {
  int index = (int)thread->contexts->len - 1;
  while (index && !context_at(thread, index)->crosses)
    index--;
  return index;
}
