// A handler and two threads change the same objects. No change may be lost.
#include <assert.h>
#include <osecpu_board.h>
#include <stdatomic.h>
#include <stdint.h>
#include <threads.h>

#pragma clang diagnostic ignored "-Watomic-alignment" // Large takes a lock

enum { ROUNDS = 1500 };

typedef struct {
  int *pointer, count, twice;
} Large;

static atomic_uchar byte;
static atomic_short half;
static atomic_int word, swapped, ticks;
static _Atomic float real;
static _Atomic uint64_t wide = UINT32_MAX - ROUNDS;
static char text[8 * ROUNDS];
static char *_Atomic cursor = text;
static _Atomic Large large;
static atomic_flag busy = ATOMIC_FLAG_INIT;
static int guarded;
static _Thread_local int own = 5;

static void change(void) {
  byte++;
  atomic_fetch_sub_explicit(&half, 1, memory_order_relaxed);
  word += 2;
  real += 1;
  wide++;
  *atomic_fetch_add(&cursor, 1) = 'x';
  for (int old = swapped; !atomic_compare_exchange_weak(&swapped, &old, old + 1);)
    ;
  own++;
}

static void tick(void) {
  change();
  ticks++;
}

static int work(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    change();
    for (Large old = large;
         i % 8 == 0 && !atomic_compare_exchange_strong(
                           &large, &old, ((Large){&guarded, old.count + 1, old.twice + 2}));)
      ;
    while (atomic_flag_test_and_set(&busy))
      thrd_yield();
    guarded++;
    atomic_flag_clear(&busy);
  }
  return own == 5 + ROUNDS && !unused;
}

int main(void) {
  thrd_t other;
  int is_right;
  ose_every(97, tick);
  while (!ticks) // a plain load would be hoisted
    ;
  assert(thrd_create(&other, work, NULL) == thrd_success && work(NULL));
  assert(thrd_join(other, &is_right) == thrd_success && is_right);
  ose_every(0, NULL);
  int all = 2 * ROUNDS + ticks;
  assert(ticks > 20 && byte == all % 256 && half == -all && word == 2 * all && swapped == all);
  assert(real == (float)all && wide == UINT32_MAX - ROUNDS + (uint64_t)all);
  assert(cursor == text + all && cursor[-1] == 'x' && !*cursor);
  Large last = large;
  assert(last.count == 2 * (ROUNDS / 8 + 1) && last.twice == 2 * last.count);
  return *last.pointer != 2 * ROUNDS;
}
