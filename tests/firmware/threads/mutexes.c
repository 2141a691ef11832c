// Mutexes and conditions under preemption, with time-outs, and with inherited priorities.
#include <assert.h>
#include <osecpu.h>
#include <osecpu_threads.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { THREADS = 3, ROUNDS = 3000, MILLISECOND = 1000000 };

static mtx_t mutex, inner;
static cnd_t *condition;
static volatile int sum, is_set, has_finished;
static atomic_int atomic_sum;

static void run_all(thrd_start_t function, void (*meanwhile)(void)) {
  thrd_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert(thrd_create(&threads[i], function, NULL) == thrd_success);
  if (meanwhile)
    meanwhile();
  for (int i = 0, result; i < THREADS; i++)
    assert(thrd_join(threads[i], &result) == thrd_success && !result);
}

static struct timespec after(long milliseconds) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  time.tv_nsec += milliseconds * MILLISECOND;
  return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

static void expect_just_after(struct timespec time) {
  struct timespec now = after(0);
  long late = (now.tv_sec - time.tv_sec) * 1000000000 + now.tv_nsec - time.tv_nsec;
  assert(late >= 0 && late < 3 * MILLISECOND / 2);
}

static void compute(unsigned cycles) {
  for (unsigned long long end = ose_cycles() + cycles; ose_cycles() < end;)
    ;
}

static int add(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    mtx_lock(&mutex);
    sum = sum * (i + 1) / (i + 1) + 1;
    mtx_unlock(&mutex);
    atomic_sum++;
  }
  return !!unused;
}

static int give_up(void *unused) {
  struct timespec time = after(3);
  assert(mtx_trylock(&mutex) == thrd_busy && mtx_unlock(&mutex) == thrd_error);
  assert(mtx_timedlock(&mutex, &(struct timespec){0, -1}) == thrd_error);
  assert(mtx_timedlock(&mutex, &(struct timespec){0}) == thrd_timedout);
  assert(mtx_timedlock(&mutex, &time) == thrd_timedout);
  expect_just_after(time);
  return !!unused;
}

static int await(void *unused) {
  mtx_lock(&mutex), mtx_lock(&mutex);
  while (!is_set)
    cnd_wait(condition, &mutex);
  return unused || mtx_unlock(&mutex) || mtx_unlock(&mutex) || !mtx_unlock(&mutex);
}

// The condition is gone before its waiters have run.
static void announce(void) {
  struct timespec time = after(2);
  mtx_lock(&mutex);
  assert(cnd_timedwait(condition, &mutex, &time) == thrd_timedout);
  expect_just_after(time);
  is_set = 1;
  cnd_broadcast(condition);
  cnd_destroy(condition);
  free(condition);
  mtx_unlock(&mutex);
}

static int hold(void *lock) {
  mtx_lock(lock);
  if (lock == &mutex)
    mtx_lock(&inner), mtx_unlock(&inner);
  else
    compute(400000);
  return mtx_unlock(lock);
}

static int hog(void *unused) {
  while (!has_finished)
    ;
  return !!unused;
}

// Without inheritance through both mutexes, the hog would keep the first holder out for ever.
static void invert(void) {
  thrd_t threads[3];
  mtx_init(&inner, mtx_plain);
  for (int i = 0; i < 3; i++) {
    ose_thread_create(&threads[i], i < 2 ? hold : hog, i == 2 ? NULL : i ? &mutex : &inner, i, 512);
    thrd_sleep(&(struct timespec){0, MILLISECOND}, NULL);
  }
  assert(mtx_trylock(&mutex) == thrd_busy && mtx_lock(&mutex) == thrd_success);
  has_finished = 1;
  for (int i = 0; i < 3; i++)
    thrd_join(threads[i], NULL);
}

int main(void) {
  settimeofday(&(struct timeval){1700000000, 999000}, NULL);
  mtx_init(&mutex, mtx_plain);
  run_all(add, NULL);
  assert(sum == THREADS * ROUNDS && atomic_sum == sum);

  mtx_init(&mutex, mtx_timed | mtx_recursive);
  assert(!mtx_lock(&mutex) && !mtx_trylock(&mutex) && !mtx_unlock(&mutex));
  run_all(give_up, NULL);
  assert(!mtx_unlock(&mutex) && mtx_unlock(&mutex) == thrd_error);

  cnd_init(condition = malloc(sizeof *condition));
  run_all(await, announce);
  invert();
  puts("passed");
}
