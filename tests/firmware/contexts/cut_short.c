// Calls that a quota or a restart ends, at any word, leave the caller's queues and conditions
// sound.
#include <assert.h>
#include <osecpu.h>
#include <osecpu_board.h>
#include <osecpu_threads.h>
#include <stdlib.h>
#include <string.h>

enum { ITEM_BYTES = 96 };

void spin(void *), pump(void *queue), wait_for_ever(void *pair);

struct Pair {
  cnd_t condition;
  mtx_t mutex;
};

#ifdef SLOW

void spin(void *unused) {
  for (void *volatile kept = unused;; kept = unused)
    (void)kept;
}

void pump(void *queue) {
  static char item[ITEM_BYTES];
  for (;;)
    ose_queue_try_send(queue, item), ose_queue_try_receive(queue, item);
}

void wait_for_ever(void *pair) {
  struct Pair *p = pair;
  for (mtx_lock(&p->mutex);;)
    cnd_wait(&p->condition, &p->mutex);
}

#else

static void expect(const char *trap, void (*work)(void *), void *argument) {
  struct ose_fault fault;
  assert(ose_try(work, argument, &fault) && !strcmp(fault.trap, trap));
}

static void wait_for(unsigned microseconds) {
  for (unsigned start = ose_timer; ose_timer - start < microseconds;)
    ;
}

static int restart_soon(__attribute__((unused)) void *unused) {
  thrd_sleep(&(struct timespec){0, 100000}, NULL);
  return ose_restart("slow");
}

static void queue_survives(unsigned round) {
  struct ose_queue *queue = ose_queue_create(ITEM_BYTES, 3);
  thrd_t thread;
  wait_for(round);
  if (round % 2)
    ose_thread_create(&thread, restart_soon, NULL, OSE_HIGHEST_PRIORITY, 512);
  expect(round % 2 ? "RESTARTED" : "CYCLE_QUOTA", pump, queue);
  round % 2 ? thrd_join(thread, NULL) : ose_restart("slow");
  char item[ITEM_BYTES];
  ose_queue_try_receive(queue, item);
  for (char sent = 1; sent < 9; sent++) {
    item[0] = sent;
    assert(ose_queue_try_send(queue, item) == thrd_success);
    assert(ose_queue_try_receive(queue, item) == thrd_success && item[0] == sent);
  }
  ose_queue_destroy(queue);
}

static struct ose_event tick;
static volatile int ticks;

static void signal_tick(void) {
  ose_event_signal(&tick);
}

// At some phase it is running at each of the scheduler's ticks.
static int control(__attribute__((unused)) void *unused) {
  for (;; wait_for(300)) {
    ose_event_wait(&tick, OSE_FOREVER);
    ticks++;
    assert(ticks < 10);
  }
}

static once_flag once = ONCE_FLAG_INIT;
static volatile int tries;

static void fail_at_first(void) {
  if (!tries++)
    abort();
}

static void call_it_once(__attribute__((unused)) void *unused) {
  call_once(&once, fail_at_first);
}

int main(void) {
  for (unsigned round = 0; round < 16; round++)
    queue_survives(round);

  static struct Pair pair;
  expect("CYCLE_QUOTA", wait_for_ever, &pair);
  cnd_destroy(&pair.condition);

  expect("ABORT", call_it_once, NULL);
  call_it_once(NULL), call_it_once(NULL);
  assert(tries == 2);

  ose_thread_create(&(thrd_t){0}, control, NULL, OSE_HIGHEST_PRIORITY, 512);
  for (unsigned phase = 0; phase < 1000; phase += 200, ticks = 0) {
    thrd_sleep(&(struct timespec){0, 100000}, NULL);
    wait_for(phase);
    ose_every(1000, signal_tick);
    expect("CYCLE_QUOTA", spin, NULL);
    ose_every(0, NULL);
  }
}

#endif
