// The compartment of endurance.c. It traps with objects, locals and loans alive.
#include <osecpu.h>
#include <osecpu_threads.h>
#include <stdlib.h>

static struct ose_event never;
static char text[] = "fresh", *volatile cursor = text, *volatile kept;
static _Thread_local int calls;

static int descend(volatile int depth) {
  return depth < 0 ? 0 : descend(depth + 1) + depth;
}

__attribute__((noinline)) static void fail(volatile char *loan, int round) {
  switch (round % 6) {
  case 0: loan[round % 6 + 4] = 0; break;
  case 1: free(kept), loan[0] = 0; break;
  case 2: kept = malloc(5000); break;
  case 3: descend(0); break;
  case 4: free(cursor); break;
  default: abort();
  }
}

void misbehave(void *argument) {
  int round = *(int *)argument;
  char local[8 + round % 50];
  if (calls++ || *cursor != 'f')
    return;
  *cursor = 'X';
  kept = local;
  kept = malloc(8 + round % 300);
  fail(ose_lend(kept + 4, 4), round);
}

void linger(void *unused) {
  (void)unused;
  kept = malloc(20);
  ose_event_wait(&never, OSE_FOREVER);
}
