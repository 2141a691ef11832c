// Mutexes, conditions and call_once.
#include "guard.h"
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

// A thread that was signalled may not have run yet when the condition is destroyed, and another
// made in its place. So the count starts at a value that the old one cannot have had.
int cnd_init(cnd_t *condition) {
  condition->__signals = (unsigned)__osecpu_cycles();
  return thrd_success;
}

void cnd_destroy(cnd_t *condition) {
  (void)condition;
}

int cnd_broadcast(cnd_t *condition) {
  add_to(&condition->__signals, 1);
  __osecpu_notify();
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
  mutex->__relocks = 0;
  __drop_lock(&mutex->__holder);
  bool is_in_time = __await_until(&condition->__signals, signals, 0, moment);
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

// With a guard, a call that a trap ends leaves the work to the next.
void call_once(once_flag *flag, void (*function)(void)) {
  _Static_assert(sizeof flag->__guard == sizeof(Guard), "the header has room for one");
  if (flag->__was_called)
    return;
  GUARD((Guard *)flag->__guard);
  if (!flag->__was_called)
    function();
  BARRIER();
  flag->__was_called = true;
}
