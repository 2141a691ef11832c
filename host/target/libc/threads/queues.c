// Queues. They have no lock, so a handler can use either end, and nothing is masked while an item
// is copied. Whoever moves an end past a slot has that slot until it changes the slot's stamp.
#include "waiting.h"
#include <stdlib.h>
#include <string.h>

typedef enum { SENDING, RECEIVING } End;

typedef struct {
  volatile unsigned stamp;  // the lap, plus the End whose turn it is
  volatile unsigned copier; // the thread that has it, if that is known
} Slot;

// A position is a slot's index plus a multiple of `lap`, which is a power of two and so may wrap.
typedef struct ose_queue {
  size_t item_size, slot_size;
  unsigned capacity, lap;
  unsigned positions[2];
  _Alignas(Slot) char slots[]; // each is followed by its item
} Queue;

Queue *ose_queue_create(size_t item_size, size_t capacity) {
  uint64_t slot_size = (sizeof(Slot) + (uint64_t)item_size + 3) & ~3ULL;
  if (!item_size || !capacity || slot_size > INT32_MAX || slot_size * capacity > INT32_MAX)
    return NULL;
  Queue *queue = calloc(1, sizeof *queue + (size_t)slot_size * capacity);
  if (!queue)
    return NULL;
  *queue = (Queue){item_size, (size_t)slot_size, capacity, .lap = 2};
  while (queue->lap < capacity)
    queue->lap *= 2;
  return queue;
}

void ose_queue_destroy(Queue *queue) {
  free(queue);
}

static unsigned position_of(const Queue *queue, End end) {
  return __atomic_load_n(&queue->positions[end], __ATOMIC_SEQ_CST);
}

static Slot *slot_at(Queue *queue, unsigned position) {
  return (Slot *)(queue->slots + (position & (queue->lap - 1)) * queue->slot_size);
}

// A trap while the slot is taken would block the queue for good, so a bad pointer must trap here.
static void touch(volatile char *item, size_t size, End end) {
  char first = item[0];
  (void)item[size - 1];
  if (end == RECEIVING)
    item[0] = first;
}

static int try_pass(Queue *queue, End end, void *item) {
  for (;;) {
    unsigned position = position_of(queue, end), lap = position & -queue->lap;
    unsigned next = position - lap + 1 < queue->capacity ? position + 1 : lap + queue->lap;
    Slot *slot = slot_at(queue, position);
    if (slot->stamp != lap + end) {
      if (position_of(queue, end) == position)
        return thrd_busy;
      continue;
    }
    touch(item, queue->item_size, end);
    if (!__atomic_compare_exchange_n(&queue->positions[end], &position, next, false,
                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      continue;
    slot->copier = __own.thread;
    memcpy(end == SENDING ? slot + 1 : item, end == SENDING ? item : slot + 1, queue->item_size);
    BARRIER();
    slot->copier = 0;
    slot->stamp = end == SENDING ? lap + RECEIVING : lap + queue->lap;
    __osecpu_notify();
    return thrd_success;
  }
}

// The stamp is read before the try, so a change after that ends the wait at once.
static int pass(Queue *queue, End end, void *item, unsigned microseconds) {
  this_thread();
  for (uint64_t moment = moment_after(microseconds);;) {
    unsigned position = position_of(queue, end);
    Slot *slot = slot_at(queue, position);
    unsigned stamp = slot->stamp;
    if (try_pass(queue, end, item) == thrd_success)
      return thrd_success;
    if (position_of(queue, end) == position &&
        !__await_until(&slot->stamp, stamp, slot->copier, moment))
      return thrd_timedout;
  }
}

int ose_queue_send(Queue *queue, const void *item, unsigned microseconds) {
  return pass(queue, SENDING, (void *)item, microseconds);
}

int ose_queue_receive(Queue *queue, void *item, unsigned microseconds) {
  return pass(queue, RECEIVING, item, microseconds);
}

int ose_queue_try_send(Queue *queue, const void *item) {
  return try_pass(queue, SENDING, (void *)item);
}

int ose_queue_try_receive(Queue *queue, void *item) {
  return try_pass(queue, RECEIVING, item);
}
