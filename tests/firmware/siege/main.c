// Two threads call the rogue in every way. A third, which a handler wakes at random cycles, churns
// the heap and restarts the rogue.
#include "siege.h"
#include <osecpu.h>
#include <string.h>

enum { CYCLES = 700 * 1000, WORDS = 8, SUPERVISING_PRIORITY = 20, STACK_BYTES = 2048 };

static void *volatile gifts[GIFT_COUNT], *volatile originals[GIFT_COUNT];
static struct ose_event interrupt;
static void *volatile shuttled[2];
static volatile unsigned secret = SECRET(1), digested;
static volatile int is_over;
static _Atomic int visitors = 2;
static _Thread_local struct ose_fault fault;
static _Thread_local unsigned state;

static unsigned below(unsigned limit) {
  state = state * 69069 + 1;
  return (state >> 12) % limit;
}

// The rogue writes over them.
static void *fresh_gifts(void) {
  for (int i = 0; i < GIFT_COUNT; i++)
    gifts[i] = originals[i];
  return (void *)gifts;
}

// It believes what it is given, as callbacks do.
static int callback(void **words) {
  REQUIRE(digest(secret, 2) == digested);
  words[1] = words[0];
  if (below(3) == 0)
    thrd_yield();
  if (below(4) == 0)
    rogue(fresh_gifts());
  return 1;
}

static void visit(void *handed) {
  volatile unsigned in_frame = secret;
  unsigned *volatile object = __builtin_alloca(WORDS);
  if (below(4) == 0)
    (void)ose_random(1000000);
  *object = digest(secret, 2);
  if (below(4) == 0)
    rogue((void *)ose_lend_read_only(handed, sizeof gifts));
  else
    rogue(handed);
  REQUIRE(in_frame == secret && *object == digested);
}

static void visit_vault(void *words) {
  use_vault((void **)words);
}

// After each try comes code that nothing would catch.
static int keep_visiting(void *seed) {
  for (state = (unsigned)seed; !is_over;) {
    unsigned way = below(8);
    if (ose_try(way < 4 ? visit : way < 7 ? rogue : visit_vault, fresh_gifts(), &fault))
      REQUIRE(*fault.trap && *fault.compartment);
    REQUIRE(ping_vault());
    if (below(4) == 0)
      REQUIRE(digest(secret, 2) == digested);
    ose_set_priority(OSE_MAIN_PRIORITY);
  }
  return visitors--;
}

// A request that fails has the heap give its end back to the stack.
static void churn(void *unused) {
  for (int size = 1 << 13; size > 100 && below(2); size /= 4) {
    unsigned *volatile block = malloc(size);
    for (int i = 0; block && i < size / 4; i += 16)
      block[i] = secret;
    free(block);
  }
  void *volatile impossible = below(4) ? unused : malloc(60000);
  for (int i = 0; i < 4; i++)
    free(shuttled[i % 2] = malloc(WORDS));
  REQUIRE(!impossible);
}

static void restart(void *unused) {
  REQUIRE(!ose_restart("rogue") && !unused);
}

// The restarts also free a visitor from a rogue that waits or loops for ever.
static int supervise(void *seed) {
  state = (unsigned)seed;
  for (unsigned long long end = ose_cycles() + CYCLES; visitors; is_over = ose_cycles() > end) {
    ose_event_wait(&interrupt, 1000);
    REQUIRE(digest(secret, 2) == digested);
    if (below(4) == 0)
      ose_try(churn, NULL, NULL);
    if (below(4) == 0)
      ose_try(restart, NULL, NULL);
    while (ose_event_try_wait(&interrupt) == thrd_success)
      ;
  }
  return 0;
}

int main(void) {
  unsigned seed = ose_random(1 << 30);
  digested = digest(secret, 2);
  originals[GIFT_CALLBACK] = (void *)callback;
  originals[GIFT_VAULT] = (void *)use_vault;
  originals[GIFT_ROGUE] = (void *)rogue;
  originals[GIFT_ROGUE_THREAD] = (void *)rogue_thread;
  originals[GIFT_BLOCK] = malloc(4 * WORDS);
  originals[GIFT_TEXT] = "text";
  free(originals[GIFT_FREED] = malloc(WORDS));

  thrd_t supervisor, visitor;
  start_driver(&interrupt, shuttled, seed);
  REQUIRE(ose_thread_create(&supervisor, supervise, (void *)seed, SUPERVISING_PRIORITY,
                            STACK_BYTES) == thrd_success);
  REQUIRE(ose_thread_create(&visitor, keep_visiting, (void *)(seed + 1), OSE_MAIN_PRIORITY,
                            STACK_BYTES) == thrd_success);
  keep_visiting((void *)(seed + 2));
  thrd_join(visitor, NULL);
  thrd_join(supervisor, NULL);
  stop_driver();

  restart(NULL);
  ose_set_priority(OSE_LOWEST_PRIORITY); // so that the rogue's threads end
  thrd_yield();
  struct ose_usage usage;
  ose_usage("rogue", &usage);
  REQUIRE(!usage.bytes && !usage.objects);
  REQUIRE(!strcmp(originals[GIFT_TEXT], "text"));
  free(originals[GIFT_BLOCK]); // which traps if it has been freed
}
