// Events. The count is changed with atomics, since a handler may do so too.
#include "waiting.h"

void ose_event_signal(struct ose_event *event) {
  __atomic_fetch_add(&event->__count, 1, __ATOMIC_SEQ_CST);
  __osecpu_notify();
}

INLINED int ose_event_try_wait(struct ose_event *event) {
  unsigned count = __atomic_load_n(&event->__count, __ATOMIC_SEQ_CST);
  while (count)
    if (__atomic_compare_exchange_n(&event->__count, &count, count - 1, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST))
      return thrd_success;
  return thrd_busy;
}

int ose_event_wait(struct ose_event *event, unsigned microseconds) {
  for (uint64_t moment = moment_after(microseconds); ose_event_try_wait(event) != thrd_success;)
    if (!__await_until(&event->__count, 0, 0, moment))
      return thrd_timedout;
  return thrd_success;
}
