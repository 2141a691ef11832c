// Starting, joining and detaching threads, and what each has of its own.
#include <assert.h>
#include <errno.h>
#include <osecpu_threads.h>
#include <stdio.h>
#include <stdlib.h>

static thread_local int own = 7;
static tss_t key;
static int destroyed, calls;
static thrd_t started, first;

static void destroy(void *value) {
  destroyed++;
  tss_set(key, value); // so it is called again, but not for ever
}

static int work(void *argument) {
  assert(thrd_equal(thrd_current(), started) && own == 7 && !errno && !tss_get(key));
  errno = own = *(int *)argument;
  assert(tss_set(key, argument) == thrd_success && tss_get(key) == argument);
  thrd_exit(own + 1);
}

static int nothing(void *detaches) {
  return detaches ? thrd_detach(thrd_current()) : 0;
}

static void slowly(void) {
  thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  calls++;
}

static int call(void *unused) {
  static once_flag flag = ONCE_FLAG_INIT;
  (void)unused;
  call_once(&flag, slowly);
  return calls;
}

static int outlive(void *unused) {
  int result;
  (void)unused;
  assert(thrd_join(first, &result) == thrd_success && result == 5);
  return 9;
}

static void finish(void) {
  puts("passed");
}

int main(void) {
  int result, number = 41;
  assert(tss_create(&key, destroy) == thrd_success && tss_set(key, &result) == thrd_success);
  assert(ose_thread_create(&started, work, &number, 20, 512) == thrd_success);
  assert(thrd_join(started, &result) == thrd_success && result == 42);
  assert(own == 7 && !errno && tss_get(key) == &result && destroyed == TSS_DTOR_ITERATIONS);
  assert(thrd_join(started, NULL) == thrd_error && thrd_detach(started) == thrd_error);
  assert(thrd_join(thrd_current(), NULL) == thrd_error);
  tss_delete(key);
  assert(tss_set(key, &result) == thrd_error);
  assert(tss_create(&key, NULL) == thrd_success && !tss_get(key));
  assert(ose_thread_create(&started, nothing, NULL, 32, 512) == thrd_error);

  // Far more stacks than the memory holds at once
  for (int i = 0; i < 200; i++) {
    int way = i % 3;
    assert(ose_thread_create(&started, nothing, way == 2 ? &number : NULL, way ? 17 : 3, 4096) ==
           thrd_success);
    assert(way == 2 || (way ? thrd_detach(started) : thrd_join(started, NULL)) == thrd_success);
  }
  thrd_t many[20];
  int count = 0;
  while ((result = thrd_create(&many[count], call, NULL)) == thrd_success && count < 19)
    count++;
  void **hoard = NULL, **next;
  for (size_t size = 1 << 28; size >= 16384; size /= 2)
    for (; (next = (void **)malloc(size)); hoard = next)
      *next = (void *)hoard;
  assert(count > 3 && ose_thread_create(&started, call, NULL, 1, 32768) == thrd_nomem);
  for (; hoard; hoard = next) {
    next = (void **)*hoard;
    free((void *)hoard);
  }
  while (count--)
    assert(thrd_join(many[count], &result) == thrd_success && result == 1);

  atexit(finish);
  first = thrd_current();
  thrd_create(&started, outlive, NULL);
  thrd_exit(5);
}
