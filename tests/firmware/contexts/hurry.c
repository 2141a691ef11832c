// Threads that are preempted again and again get the same sums as one that is left alone.
#include <assert.h>
#include <osecpu_board.h>
#include <osecpu_threads.h>
#include <stdbool.h>
#include <stdio.h>

unsigned sum_here(unsigned, int), sum_there(unsigned, int);
int guest(void);

enum { LOCKS = 4000 };

static struct ose_event alarm;
static mtx_t mutex;
static volatile unsigned wakes, locked;

static int work(void *kind) {
  for (int i = 0; i < LOCKS; i++) {
    mtx_lock(&mutex);
    locked++;
    mtx_unlock(&mutex);
  }
  return kind == (void *)2 ? guest() : (int)(kind ? sum_there : sum_here)(77, 300);
}

static void ring(void) {
  ose_event_signal(&alarm);
}

static int interrupt(void *unused) {
  (void)unused;
  for (;; wakes++) {
    bool holds = wakes % 2; // through the wait, so that a lock taken twice would lose a count
    if (holds)
      mtx_lock(&mutex);
    unsigned seen = locked;
    ose_event_wait(&alarm, OSE_FOREVER);
    if (holds) {
      locked = seen;
      mtx_unlock(&mutex);
    }
    (wakes % 3 ? sum_there : sum_here)(wakes, 1);
    ose_every(70 + wakes * 7 % 11, ring);
  }
}

int main(void) {
  int alone[3], result;
  thrd_t threads[3];
  for (int i = 0; i < 3; i++)
    alone[i] = work((void *)i);
  ose_thread_create(threads, interrupt, NULL, OSE_HIGHEST_PRIORITY, 1024);
  ring();
  for (int i = 0; i < 3; i++)
    thrd_create(threads + i, work, (void *)i);
  for (int i = 0; i < 3; i++) {
    thrd_join(threads[i], &result);
    assert(result == alone[i]);
    printf("%d\n", result);
  }
  assert(wakes > 20 && locked == 6 * LOCKS);
}
