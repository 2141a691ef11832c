// Which thread is running, and how it waits. A moment is a value of the cycle counter.
#pragma once

#include "../contexts.h"
#include "../parts.h"
#include "../runtime.h"
#include <osecpu_threads.h>

#define NEVER UINT64_MAX

// Each own object costs every thread a descriptor, so the library's small ones are together.
extern _Thread_local struct Own {
  unsigned thread;          // 0 until it has been asked for, and so always in a handler
  struct Guard *last_guard; // see guard.h
} __own;

// It traps in a handler.
INLINED static inline unsigned this_thread(void) {
  unsigned thread = __own.thread;
  return __builtin_expect(thread, 1) ? thread : (__own.thread = __osecpu_self());
}

// Waits while the word is alive and has that value, and lends the thread's priority to `holder`
// meanwhile. It may return early. False if the moment has come.
bool __await_until(const volatile unsigned *word, unsigned value, unsigned holder, uint64_t moment);

void __sleep_until(uint64_t moment);

// Rounded up
static inline uint64_t cycles_of(unsigned seconds, unsigned microseconds) {
  unsigned khz = __osecpu_khz();
  return (uint64_t)seconds * (khz * 1000) + (uint64_t)(microseconds / 1000) * khz +
         (microseconds % 1000 * khz + 999) / 1000;
}

static inline uint64_t moment_after(unsigned microseconds) {
  return microseconds == OSE_FOREVER ? NEVER : __osecpu_cycles() + cycles_of(0, microseconds);
}

// False if that is no time. It is in time.c, with the calendar.
bool __moment_of(const struct timespec *time, uint64_t *moment);

// For a loop that polls a device: lets other threads run, if there are any, until the next tick.
void __pause(void);

// Atomic among threads. Returns the sum.
static inline unsigned add_to(volatile unsigned *word, int amount) {
  unsigned old;
  do
    old = *word;
  while (__osecpu_claim(word, old, old + amount) != old);
  return old + amount;
}
