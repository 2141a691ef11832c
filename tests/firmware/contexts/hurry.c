// Threads that are preempted again and again get the same sums as one that is left alone.
#include <assert.h>
#include <osecpu_board.h>
#include <osecpu_threads.h>
#include <stdio.h>

unsigned sum_here(unsigned, int), sum_there(unsigned, int);
int guest(void);

static struct ose_event alarm;
static mtx_t mutex;
static volatile unsigned wakes, locked;

static int work(void *kind) {
  for (int i = 0; i < 3000; i++) {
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
    ose_event_wait(&alarm, OSE_FOREVER);
    (wakes % 2 ? sum_there : sum_here)(wakes, 1);
    mtx_lock(&mutex);
    locked++;
    mtx_unlock(&mutex);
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
  ose_set_priority(OSE_HIGHEST_PRIORITY);
  ose_every(0, NULL);
  thrd_sleep(&(struct timespec){0, 2000000}, NULL);
  assert(wakes > 20 && locked == 6 * 3000 + wakes);
}
