// How threads start and end. A thrd_t is the kernel's number for one, which is never used again.
#include "thread.h"
#include "guard.h"
#include <stdlib.h>

enum { RUNNING, DETACHED, ENDED };

// Kept until the thread has ended, and has been joined or detached.
typedef struct Thread {
  struct Thread *next; // of those that can still be joined
  thrd_t number;
  thrd_start_t function;
  void *argument;
  int result;
  volatile unsigned state;
} Thread;

void (*__destroy_specifics)(void);

static Guard guard;
static Thread main_thread = {.number = MAIN_THREAD}, *joinable = &main_thread;
static _Thread_local Thread *own_record = &main_thread;
static volatile unsigned running = 1;

static void discard(Thread *thread) {
  if (thread != &main_thread)
    free(thread);
}

// Nothing is notified, since a joiner that ran first would keep this thread's stack in use. The
// scheduler looks for itself when the thread is gone.
void thrd_exit(int result) {
  Thread *thread = own_record;
  if (__destroy_specifics)
    __destroy_specifics();
  if (!add_to(&running, -1))
    __prepare_exit();
  thread->result = result;
  if (__osecpu_claim(&thread->state, RUNNING, ENDED) == DETACHED)
    discard(thread);
  __osecpu_finish();
}

static void await_creator(void) {
  GUARD(&guard);
}

static void run(void *record) {
  Thread *thread = own_record = record;
  await_creator();
  thrd_exit(thread->function(thread->argument));
}

static bool is_priority(int priority) {
  return priority >= OSE_LOWEST_PRIORITY && priority <= OSE_HIGHEST_PRIORITY;
}

int ose_thread_create(thrd_t *number, thrd_start_t function, void *argument, int priority,
                      size_t stack_bytes) {
  if (!is_priority(priority) || stack_bytes > LARGEST_THREAD_STACK)
    return thrd_error;
  GUARD(&guard);
  *number = 0; // a bad pointer traps before there is a thread
  Thread *thread = malloc(sizeof *thread);
  if (!thread)
    return thrd_nomem;
  *thread = (Thread){joinable, .function = function, .argument = argument};
  if (!(*number = thread->number = __osecpu_spawn(run, thread, stack_bytes, priority)))
    return free(thread), thrd_nomem;
  joinable = thread;
  add_to(&running, 1);
  return thrd_success;
}

int thrd_create(thrd_t *number, thrd_start_t function, void *argument) {
  return ose_thread_create(number, function, argument, ose_priority(), OSE_DEFAULT_STACK);
}

// NULL if it has been joined or detached, or never was.
static Thread *delist(thrd_t number) {
  GUARD(&guard);
  Thread **link = &joinable;
  while (*link && (*link)->number != number)
    link = &(*link)->next;
  Thread *thread = *link;
  if (thread)
    *link = thread->next;
  return thread;
}

int thrd_join(thrd_t number, int *result) {
  Thread *thread = number == this_thread() ? NULL : delist(number);
  if (!thread)
    return thrd_error;
  while (thread->state != ENDED)
    __await(&thread->state, RUNNING, 0, (int)number);
  BARRIER();
  if (result)
    *result = thread->result;
  discard(thread);
  return thrd_success;
}

int thrd_detach(thrd_t number) {
  Thread *thread = delist(number);
  if (!thread)
    return thrd_error;
  if (__osecpu_claim(&thread->state, RUNNING, DETACHED) == ENDED)
    discard(thread);
  return thrd_success;
}

thrd_t thrd_current(void) {
  return this_thread();
}

int thrd_equal(thrd_t one, thrd_t other) {
  return one == other;
}

void thrd_yield(void) {
  __yield();
}

int ose_priority(void) {
  return __osecpu_priority(-1);
}

int ose_set_priority(int priority) {
  if (!is_priority(priority))
    return thrd_error;
  __osecpu_priority(priority);
  return thrd_success;
}
