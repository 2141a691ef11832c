// How the library guards its own state. With threads a guard is a lock; in a handler it traps,
// before anything has changed; and in a program with neither it is no code at all.
#pragma once

#include "waiting.h"

typedef struct Guard {
  volatile unsigned lock;
  struct Guard *outer; // that its holder took before it
} Guard;

// Returns NULL if the thread has it already.
Guard *__take_guard(Guard *guard);

// Drops those that the thread took after `kept`. ose_try does so for the calls that a trap ended.
void __drop_guards(const Guard *kept);

INLINED static inline Guard *enter_guard(Guard *guard) {
  if (__has_threads)
    return guard ? __take_guard(guard) : NULL;
  if (__has_handlers && guard)
    this_thread();
  return NULL;
}

INLINED static inline void leave_guard(Guard *const *taken) {
  if (__has_threads && *taken)
    __drop_guards((*taken)->outer);
}

// Until the end of the block. A null one guards nothing.
#define GUARD(guard)                                                                               \
  __attribute__((cleanup(leave_guard), unused)) Guard *const taken = enter_guard(guard)
