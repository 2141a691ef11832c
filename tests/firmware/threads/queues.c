// Two threads and a handler send through one queue to two threads. Events count.
#include <assert.h>
#include <osecpu.h>
#include <osecpu_board.h>
#include <osecpu_threads.h>
#include <stdatomic.h>
#include <stdio.h>

enum { SENDERS = 3, ITEMS = 400 };

typedef struct {
  int sender, number;
  const char *text;
  short padding[9];
} Item;

static struct ose_queue *queue;
static struct ose_event sent;
static atomic_int sums[SENDERS];

static void interrupt(void) {
  static int number;
  if (number < ITEMS && !ose_queue_try_send(queue, &(Item){0, number, "x", {[8] = 5}})) {
    number++;
    ose_event_signal(&sent);
  }
}

static int send(void *sender) {
  for (int number = 0; number < ITEMS; number++) {
    assert(!ose_queue_send(queue, &(Item){*(int *)sender, number, "x", {[8] = 5}}, OSE_FOREVER));
    ose_event_signal(&sent);
  }
  return 0;
}

static int receive(void *unused) {
  int next[SENDERS] = {0};
  for (Item item; !ose_queue_receive(queue, &item, 5000); next[item.sender] = item.number + 1) {
    assert(item.number >= next[item.sender] && *item.text == 'x' && item.padding[8] == 5);
    sums[item.sender] += item.number;
  }
  return !!unused;
}

static void try_alone(size_t capacity) {
  struct ose_queue *bytes = ose_queue_create(1, capacity);
  char byte;
  for (int lap = 0; lap < 3; lap++) {
    for (size_t i = 0; i <= capacity; i++)
      assert(ose_queue_try_send(bytes, &(char){i}) == (i < capacity ? thrd_success : thrd_busy));
    assert(ose_queue_send(bytes, "", 0) == thrd_timedout);
    for (size_t i = 0; i < capacity; i++)
      assert(!ose_queue_try_receive(bytes, &byte) && byte == (char)i);
    assert(ose_queue_try_receive(bytes, &byte) == thrd_busy);
  }
  ose_queue_destroy(bytes);
}

int main(void) {
  assert(!ose_queue_create(0, 1) && !ose_queue_create(1, 0) && !ose_queue_create(-1, -1));
  for (size_t capacity = 1; capacity <= 5; capacity++)
    try_alone(capacity);

  static int senders[] = {1, 2};
  thrd_t threads[4];
  queue = ose_queue_create(sizeof(Item), 3);
  ose_every(37, interrupt);
  for (int i = 0; i < 4; i++)
    ose_thread_create(&threads[i], i < 2 ? send : receive, i < 2 ? &senders[i] : NULL,
                      i == 3 ? 11 : 10, 512);
  for (int i = 0; i < 4; i++)
    thrd_join(threads[i], NULL);
  for (int i = 0; i < SENDERS; i++)
    assert(sums[i] == ITEMS * (ITEMS - 1) / 2);
  for (int i = 0; i < SENDERS * ITEMS; i++)
    assert(ose_event_wait(&sent, OSE_FOREVER) == thrd_success);
  unsigned long long start = ose_cycles();
  assert(ose_event_try_wait(&sent) == thrd_busy && ose_event_wait(&sent, 2500) == thrd_timedout);
  assert(ose_cycles() - start >= 2500 * 48 && ose_cycles() - start < 3600 * 48);
  puts("passed");
}
