// Nothing is live across the service in any of these, so none needs a frame.
#include "contexts.h"

int __osecpu_try(void (*)(void *), void *, unsigned *);
int __osecpu_await(const volatile void *, unsigned, unsigned, int);
void __osecpu_yield(void);

__attribute__((noinline)) int __try(void (*function)(void *), void *argument, unsigned *record) {
  return __osecpu_try(function, argument, record);
}

__attribute__((noinline)) int __await(const volatile void *word, unsigned value, unsigned deadline,
                                      int owner) {
  return __osecpu_await(word, value, deadline, owner);
}

__attribute__((noinline)) void __yield(void) {
  __osecpu_yield();
}
