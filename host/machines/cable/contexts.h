// The core's threads and contexts, read from the kernel's records while it is paused or after a
// trap. The board is not trusted, so any words give some answer.
#pragma once

#include "machines/cable/ending.h"
#include "machines/outcome/halt.h"

// The contexts of one thread. Offsets count bytes of data.
typedef struct {
  GArray *crossings; // Crossing
  uint32_t end;      // of the thread's stack
} Chain;

// Of the running thread, whose frame base is at that offset. It sets the outcome's thread.
Chain chain_read(Channel *channel, const Rom *rom, uint32_t base, Outcome *outcome);
void chain_clear(Chain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_clear)

static inline void chain_show(const Chain *chain, StackView *view) {
  view->crossings = (const Crossing *)chain->crossings->data;
  view->crossing_count = (int)chain->crossings->len;
}

// LiveThreads.
GArray *contexts_list_threads(Channel *channel, const Rom *rom);

// Fills in an ending and an outcome as if another thread had halted. If its place is not known, the
// outcome has no instruction. If it was stopped between any two words, `site` is the next one.
Chain contexts_read_thread(Channel *channel, const Rom *rom, int number, const Outcome *halted,
                           Ending *ending, Outcome *outcome);

// Fills in the outcome's callers and its thread, and after DEADLOCK all threads.
void contexts_trace_trap(Channel *channel, const Program *program, const Rom *rom,
                         const Ending *ending, Outcome *outcome);

// The offset of a label's object for the outcome's activity, or 0 if it has none. An own object is
// made for each thread, and a global again at each restart.
uint32_t contexts_find_object(Channel *channel, const Program *program, const Rom *rom,
                              const Outcome *outcome, int label);

// The program's own pointer to that object, or 0.
uint32_t contexts_read_pointer(Channel *channel, const Program *program, const Rom *rom,
                               const Outcome *outcome, int label);
