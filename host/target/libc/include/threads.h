#pragma once

// C11's threads; see docs/guide/threads.md. osecpu_threads.h adds priorities, events and queues.

#include <time.h>

#if __STDC_VERSION__ < 202311L
#define thread_local _Thread_local
#endif

#define ONCE_FLAG_INIT {{0, 0}, 0}
#define TSS_DTOR_ITERATIONS 4

enum { thrd_success, thrd_busy, thrd_error, thrd_nomem, thrd_timedout };
enum { mtx_plain, mtx_recursive, mtx_timed };

typedef unsigned thrd_t, tss_t;
typedef int (*thrd_start_t)(void *);
typedef void (*tss_dtor_t)(void *);

typedef struct {
  volatile unsigned __holder;
  unsigned __relocks;
  int __type;
} mtx_t;

typedef struct {
  volatile unsigned __signals;
} cnd_t;

typedef struct {
  void *__guard[2];
  volatile _Bool __was_called;
} once_flag;

int thrd_create(thrd_t *, thrd_start_t, void *);
int thrd_join(thrd_t, int *), thrd_detach(thrd_t), thrd_equal(thrd_t, thrd_t);
_Noreturn void thrd_exit(int);
thrd_t thrd_current(void);
int thrd_sleep(const struct timespec *, struct timespec *);
void thrd_yield(void);

int mtx_init(mtx_t *, int), mtx_lock(mtx_t *), mtx_trylock(mtx_t *), mtx_unlock(mtx_t *);
int mtx_timedlock(mtx_t *, const struct timespec *);
void mtx_destroy(mtx_t *);

int cnd_init(cnd_t *), cnd_signal(cnd_t *), cnd_broadcast(cnd_t *), cnd_wait(cnd_t *, mtx_t *);
int cnd_timedwait(cnd_t *, mtx_t *, const struct timespec *);
void cnd_destroy(cnd_t *);

int tss_create(tss_t *, tss_dtor_t), tss_set(tss_t, void *);
void *tss_get(tss_t), tss_delete(tss_t);

void call_once(once_flag *, void (*)(void));
