#include "lock.h"

// Every waiter is ready once the word has changed, and the scheduler picks the most urgent.
__attribute__((noinline)) bool __take_lock(volatile unsigned *lock, uint64_t moment) {
  unsigned thread = this_thread();
  for (unsigned word; (word = __osecpu_claim(lock, 0, thread));)
    if (__osecpu_claim(lock, word, word | WANTED) == word &&
        !__await_until(lock, word | WANTED, word & ~WANTED, moment))
      return false;
  return true;
}

__attribute__((noinline)) void __drop_lock(volatile unsigned *lock) {
  if (drop_if_unwanted(lock, this_thread()))
    return;
  *lock = 0;
  __osecpu_notify();
}
