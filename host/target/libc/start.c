// How a program starts and ends.
#include "threads/guard.h"
#include <errno.h>
#include <stdlib.h>

int main(void);
int main_with_arguments(int, char **, char **) __asm__("main");

int errno;
void (*__close_files)(void), (*__drain_uart)(void);

enum { MOST_EXIT_HANDLERS = 32 + 1 }; // one is for the destructors

static Guard guard;
static void (*exit_handlers[MOST_EXIT_HANDLERS])(void);
static int exit_handler_count;

int atexit(void (*handler)(void)) {
  GUARD(&guard);
  if (exit_handler_count == MOST_EXIT_HANDLERS)
    return -1;
  exit_handlers[exit_handler_count++] = handler;
  return 0;
}

void _Exit(int status) {
  SYSTEM(NULL, CALL_EXIT, status);
  __builtin_unreachable();
}

void __prepare_exit(void) {
  while (exit_handler_count)
    exit_handlers[--exit_handler_count]();
  if (__close_files)
    __close_files();
  if (__drain_uart)
    __drain_uart();
}

void exit(int status) {
  __prepare_exit();
  _Exit(status);
}

static void (*quick_handlers[MOST_EXIT_HANDLERS])(void);
static int quick_handler_count;

int at_quick_exit(void (*handler)(void)) {
  GUARD(&guard);
  if (quick_handler_count == MOST_EXIT_HANDLERS)
    return -1;
  quick_handlers[quick_handler_count++] = handler;
  return 0;
}

void quick_exit(int status) {
  while (quick_handler_count)
    quick_handlers[--quick_handler_count]();
  _Exit(status);
}

char **__arguments(void) {
  GUARD(&guard);
  static char **all;
  if (all)
    return all;
  int count = (int)SYSTEM(NULL, CALL_ARGUMENT, 0);
  all = (char **)__osecpu_allocate((count + 2) * sizeof *all);
  all[0] = "app";
  for (int i = 1; i <= count; i++) {
    uint64_t result = SYSTEM(NULL, CALL_ARGUMENT, i);
    all[i] = array_of(result);
  }
  return all;
}

// The linker replaces this in a program that has constructors or destructors.
void __run_constructors(void) {}

void __start(void) {
  __run_constructors();
  exit(main());
}

// The strings are copies, since a program may change them.
void __start_with_arguments(void) {
  int count = 0;
  while (__arguments()[count])
    count++;
  char **words = __osecpu_allocate((count + 1) * sizeof *words);
  for (int i = 0; i < count; i++) {
    const char *name = __arguments()[i];
    size_t size = 0;
    while (name[size++])
      ;
    words[i] = __builtin_memcpy(__osecpu_allocate(size), name, size);
  }
  __run_constructors();
  exit(main_with_arguments(count, words, words + count));
}
