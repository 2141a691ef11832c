// Threads make random moves, and print them. No two have the same priority and none looks at the
// time, so there is only one right order.
#include <osecpu.h>
#include <osecpu_threads.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 5, MUTEXES = 3 };

static mtx_t mutexes[MUTEXES];
static struct ose_event turns[THREADS];
static unsigned state;
static volatile int moves_left;
static _Thread_local int own;

// Only one thread can run at any point, so these need no lock.
static char journal[4000], *written = journal;

static unsigned roll(unsigned sides) {
  state = state * 1664525 + 1013904223;
  return (state >> 16) % sides;
}

static void note(char what) {
  if (written < journal + sizeof journal - 2)
    *written++ = what, *written++ = (char)('0' + own);
}

static void signal_and_trap(void *null) {
  ose_event_signal(&turns[roll(THREADS)]);
  note(*(char *)null);
}

// Mutexes are taken in one order.
// NOLINTNEXTLINE(misc-no-recursion)
static void move(unsigned first_mutex) {
  unsigned mutex = first_mutex + roll(MUTEXES);
  moves_left--;
  switch (roll(6)) {
  case 0:
    thrd_yield();
    note('y');
    break;
  case 1: note(ose_try(signal_and_trap, NULL, NULL) ? 't' : '?'); break;
  case 2:
    ose_event_signal(&turns[roll(THREADS)]);
    note('s');
    break;
  default:
    if (mutex >= MUTEXES)
      break;
    note('w');
    mtx_lock(&mutexes[mutex]);
    note('l');
    move(mutex + 1);
    move(mutex + 1);
    mtx_unlock(&mutexes[mutex]);
    note('u');
  }
}

static int work(void *number) {
  own = (int)number;
  while (moves_left > 0) {
    ose_event_wait(&turns[own], OSE_FOREVER);
    move(0);
  }
  return own;
}

int main(int count, char **arguments) {
  thrd_t threads[THREADS];
  state = atoi(arguments[count - 2]);
  moves_left = atoi(arguments[count - 1]);
  own = THREADS;
  for (int i = 0; i < MUTEXES; i++)
    mtx_init(&mutexes[i], mtx_plain);
  for (int i = 0; i < THREADS; i++)
    ose_thread_create(&threads[i], work, (void *)i, OSE_MAIN_PRIORITY + 1 + i, 1024);
  while (moves_left > 0)
    move(0);
  for (int i = 0, result; i < THREADS; i++) {
    ose_event_signal(&turns[i]);
    thrd_join(threads[i], &result);
    note((char)('A' + result));
  }
  puts(journal);
}
