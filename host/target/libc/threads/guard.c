#include "guard.h"
#include "lock.h"

__attribute__((noinline)) Guard *__take_guard(Guard *guard) {
  if (holder_of(&guard->lock) == this_thread())
    return NULL;
  __take_lock(&guard->lock, NEVER);
  guard->outer = __own.last_guard;
  return __own.last_guard = guard;
}

__attribute__((noinline)) void __drop_guards(const Guard *kept) {
  for (Guard *guard; (guard = __own.last_guard) != kept;) {
    __own.last_guard = guard->outer;
    __drop_lock(&guard->lock);
  }
}
