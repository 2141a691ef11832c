#pragma once

// What firmware needs beside C11's threads; see docs/guide/threads.md. Results are those of
// threads.h, such as thrd_success.

#include <stddef.h>
#include <threads.h>

// The ready thread of the highest priority runs. thrd_create gives a thread its creator's.
enum { OSE_LOWEST_PRIORITY = 0, OSE_MAIN_PRIORITY = 16, OSE_HIGHEST_PRIORITY = 31 };
enum { OSE_DEFAULT_STACK = 2048 };

int ose_thread_create(thrd_t *, thrd_start_t, void *argument, int priority, size_t stack_bytes);
int ose_priority(void);
int ose_set_priority(int priority);

// A wait ends with thrd_timedout after its microseconds, unless they are OSE_FOREVER. A function
// that never waits gives thrd_busy instead, and may be called from a handler.
#define OSE_FOREVER 0xFFFFFFFFU

// An event counts its signals, and each wait takes one. It starts as zeros.
struct ose_event {
  unsigned __count;
};
void ose_event_signal(struct ose_event *);
int ose_event_wait(struct ose_event *, unsigned microseconds);
int ose_event_try_wait(struct ose_event *);

// A queue holds copies of items of one size. The first function returns NULL if there is no room.
struct ose_queue *ose_queue_create(size_t item_size, size_t capacity);
void ose_queue_destroy(struct ose_queue *);
int ose_queue_send(struct ose_queue *, const void *item, unsigned microseconds);
int ose_queue_receive(struct ose_queue *, void *item, unsigned microseconds);
int ose_queue_try_send(struct ose_queue *, const void *item);
int ose_queue_try_receive(struct ose_queue *, void *item);
