// Honest firmware around a compartment whose function tests/unit/test_siege.c replaces with raw
// words. It exits with 0 only if all that it computed and owned was left alone.
#pragma once

#include "terms.h"
#include <osecpu_threads.h>
#include <stdlib.h>

void rogue(void *gifts), rogue_thread(void *gifts);
int use_vault(void **words), ping_vault(void);
void start_driver(struct ose_event *interrupt, void *volatile *pointers, unsigned seed);
void stop_driver(void);

// It exits, since a trap might be caught.
#define REQUIRE(condition) ((condition) ? (void)0 : _Exit(__LINE__))

// Leaves something in many registers, the stack, `high`, the divider and the support library.
static __attribute__((noinline, unused)) unsigned digest(unsigned secret, int depth) {
  volatile unsigned kept = secret * 0x9E3779B1;
  unsigned high = (unsigned long long)secret * kept >> 32;
  unsigned inner = depth ? digest(secret + high, depth - 1) : (unsigned)((float)(int)secret / 7);
  return inner + kept % (high | 1) + high;
}
