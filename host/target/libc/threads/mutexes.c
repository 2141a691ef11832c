// Mutexes, conditions and call_once.
#include "lock.h"

int mtx_init(mtx_t *mutex, int type) {
  *mutex = (mtx_t){.__type = type};
  return type & ~(mtx_recursive | mtx_timed) ? thrd_error : thrd_success;
}

void mtx_destroy(mtx_t *mutex) {
  (void)mutex;
}

static bool relock(mtx_t *mutex) {
  bool may = mutex->__type & mtx_recursive && holder_of(&mutex->__holder) == this_thread();
  if (may)
    mutex->__relocks++;
  return may;
}

// A thread that locks a plain mutex twice waits for itself, which the report of a deadlock shows.
__attribute__((noinline)) static int lock_until(mtx_t *mutex, uint64_t moment) {
  return relock(mutex) || __take_lock(&mutex->__holder, moment) ? thrd_success : thrd_timedout;
}

INLINED int mtx_lock(mtx_t *mutex) {
  bool is_taken = take_if_free(&mutex->__holder, this_thread());
  return __builtin_expect(is_taken, 1) ? thrd_success : lock_until(mutex, NEVER);
}

int mtx_trylock(mtx_t *mutex) {
  return take_if_free(&mutex->__holder, this_thread()) || relock(mutex) ? thrd_success : thrd_busy;
}

int mtx_timedlock(mtx_t *mutex, const struct timespec *time) {
  uint64_t moment;
  if (mtx_trylock(mutex) == thrd_success)
    return thrd_success;
  return __moment_of(time, &moment) ? lock_until(mutex, moment) : thrd_error;
}

__attribute__((noinline)) static int unlock(mtx_t *mutex) {
  if (holder_of(&mutex->__holder) != this_thread())
    return thrd_error;
  if (mutex->__relocks)
    mutex->__relocks--;
  else
    __drop_lock(&mutex->__holder);
  return thrd_success;
}

INLINED int mtx_unlock(mtx_t *mutex) {
  unsigned thread = this_thread();
  if (__builtin_expect(mutex->__relocks, 0) ||
      __builtin_expect(!drop_if_unwanted(&mutex->__holder, thread), 0))
    return unlock(mutex);
  return thrd_success;
}

int cnd_init(cnd_t *condition) {
  *condition = (cnd_t){0};
  return thrd_success;
}

// So that cnd_destroy is told when the last waiter has gone
enum { DESTROYED = 1 << 30 };

// Threads that were signalled may not have run yet, and the condition may be freed after this.
void cnd_destroy(cnd_t *condition) {
  for (unsigned waiters = add_to(&condition->__waiters, DESTROYED); waiters & ~DESTROYED;
       waiters = condition->__waiters)
    __await(&condition->__waiters, waiters, 0, 0);
}

int cnd_broadcast(cnd_t *condition) {
  if (condition->__waiters) {
    add_to(&condition->__signals, 1);
    __osecpu_notify();
  }
  return thrd_success;
}

// The others wake too, as C allows, and the most urgent gets the mutex first.
int cnd_signal(cnd_t *condition) {
  return cnd_broadcast(condition);
}

static int wait_until(cnd_t *condition, mtx_t *mutex, uint64_t moment) {
  if (holder_of(&mutex->__holder) != this_thread())
    return thrd_error;
  unsigned signals = condition->__signals, relocks = mutex->__relocks;
  add_to(&condition->__waiters, 1);
  mutex->__relocks = 0;
  __drop_lock(&mutex->__holder);
  bool is_in_time = true;
  while (is_in_time && condition->__signals == signals)
    is_in_time = __await_until(&condition->__signals, signals, 0, moment);
  if (add_to(&condition->__waiters, -1) == DESTROYED)
    __osecpu_notify();
  __take_lock(&mutex->__holder, NEVER);
  mutex->__relocks = relocks;
  return is_in_time ? thrd_success : thrd_timedout;
}

int cnd_wait(cnd_t *condition, mtx_t *mutex) {
  return wait_until(condition, mutex, NEVER);
}

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *time) {
  uint64_t moment;
  return __moment_of(time, &moment) ? wait_until(condition, mutex, moment) : thrd_error;
}

// The flag holds 0, then the number of the thread that makes the call, and then this.
#define CALLED (-1U)

void call_once(once_flag *flag, void (*function)(void)) {
  for (unsigned caller; (caller = __osecpu_claim(&flag->__state, 0, this_thread()));
       __await(&flag->__state, caller, 0, (int)caller))
    if (caller == CALLED)
      return;
  function();
  BARRIER();
  flag->__state = CALLED;
  __osecpu_notify();
}
