// A lock is a word with its holder's number, or 0. It does not nest. Taking and dropping a free one
// need no kernel.
#pragma once

#include "waiting.h"

// In the same word, so that a lock is never touched after it is dropped: it may be freed by then.
#define WANTED (1U << 31)

static inline unsigned holder_of(const volatile unsigned *lock) {
  return *lock & ~WANTED;
}

INLINED static inline bool take_if_free(volatile unsigned *lock, unsigned thread) {
  return !__osecpu_claim(lock, 0, thread);
}

INLINED static inline bool drop_if_unwanted(volatile unsigned *lock, unsigned thread) {
  return __osecpu_claim(lock, thread, 0) == thread;
}

// False if the moment came first.
bool __take_lock(volatile unsigned *lock, uint64_t moment);

// Only for its holder
void __drop_lock(volatile unsigned *lock);
