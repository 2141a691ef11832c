// Signals come only from raise() and abort(). A fault is a trap.
#include "parts.h"
#include "runtime.h"
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef void Handler(int);

enum { SIGNALS = 32 };

static Handler *handlers[SIGNALS];
static bool has_handlers;

static bool is_signal(int number) {
  return number > 0 && number < SIGNALS;
}

Handler *signal(int number, Handler *handler) {
  if (!is_signal(number) || number == SIGKILL || handler == SIG_ERR)
    return errno = EINVAL, SIG_ERR;
  Handler *old = handlers[number];
  handlers[number] = handler;
  has_handlers = true;
  return old;
}

static bool is_handled(int number) {
  Handler *handler = has_handlers ? handlers[number] : SIG_DFL;
  if (handler != SIG_DFL && handler != SIG_IGN)
    handler(number);
  return handler != SIG_DFL;
}

// The status is what a shell shows for a process that a signal has ended.
int raise(int number) {
  if (!is_signal(number))
    return number ? errno = EINVAL, -1 : 0;
  if (is_handled(number))
    return 0;
  if (number == SIGABRT)
    __osecpu_abort();
  _Exit(128 + number);
}

void abort(void) {
  is_handled(SIGABRT);
  __osecpu_abort();
}

// A handler cannot print, but the trap's report shows the line.
void __assert_failed(const char *condition) {
  if (!__has_handlers || !__osecpu_in_handler())
    fputs("assertion failed: ", stderr), fputs(condition, stderr), fputc('\n', stderr);
  is_handled(SIGABRT);
  __osecpu_abort();
}

void _exit(int status) {
  _Exit(status);
}
