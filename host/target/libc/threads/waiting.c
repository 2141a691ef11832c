#include "waiting.h"

_Thread_local struct Own __own;

// To AWAIT, 0 means no deadline.
static unsigned deadline_after(unsigned ticks) {
  unsigned deadline = __osecpu_ticks() + ticks;
  return deadline ? deadline : 1;
}

// The next tick may come at once, so the last whole one is early, and another wait follows.
bool __await_until(const volatile unsigned *word, unsigned value, unsigned holder,
                   uint64_t moment) {
  if (moment == NEVER)
    return __await(word, value, 0, (int)holder), true;
  unsigned deadline;
  do {
    uint64_t now = __osecpu_cycles();
    if (now >= moment)
      return false;
    unsigned ticks = (moment - now > UINT32_MAX ? UINT32_MAX : (unsigned)(moment - now)) /
                     (unsigned)__osecpu_khz();
    deadline = deadline_after(ticks ? ticks : 1);
  } while (__await(word, value, deadline, (int)holder));
  return true;
}

void __sleep_until(uint64_t moment) {
  while (__has_threads ? __await_until(NULL, 0, 0, moment) : __osecpu_cycles() < moment)
    ;
}

void __pause(void) {
  if (__has_threads && __own.thread)
    __await(NULL, 0, deadline_after(1), 0);
}
