// Queues. They have no lock, so a handler can use either end, and nothing is masked while an item
// is copied. A restart may end a call at any word, so others can free a slot that it had taken.
#include "waiting.h"
#include <stdlib.h>
#include <string.h>

// A stamp is a lap, plus the End whose turn it is, plus these.
typedef enum { SENDING = 0, RECEIVING = 2 } End;
enum { TAKEN = 1, UNFILLED = 4, SHORTEST_LAP = 8 };

typedef struct {
  volatile unsigned stamp;
  const void *volatile taker; // its `presence`
  volatile unsigned thread;   // the taker's, if that is known
} Slot;

// A position is a slot's index plus a multiple of `lap`, which is a power of two and so may wrap.
typedef struct ose_queue {
  size_t item_size, slot_size;
  unsigned capacity, lap;
  volatile unsigned hints[2];  // for each end, its position or an earlier one
  _Alignas(Slot) char slots[]; // each is followed by its item
} Queue;

// It dies when its compartment is restarted.
static _Thread_local char presence;

uint64_t __osecpu_exchange64(Slot *, unsigned stamp, const void *taker, unsigned new_stamp,
                             const void *new_taker);

Queue *ose_queue_create(size_t item_size, size_t capacity) {
  uint64_t slot_size = (sizeof(Slot) + (uint64_t)item_size + 3) & ~3ULL;
  if (!item_size || !capacity || slot_size > INT32_MAX || slot_size * capacity > INT32_MAX)
    return NULL;
  Queue *queue = calloc(1, sizeof *queue + (size_t)slot_size * capacity);
  if (!queue)
    return NULL;
  *queue = (Queue){item_size, (size_t)slot_size, capacity, .lap = SHORTEST_LAP};
  while (queue->lap < capacity)
    queue->lap *= 2;
  return queue;
}

void ose_queue_destroy(Queue *queue) {
  free(queue);
}

static Slot *slot_at(Queue *queue, unsigned position) {
  return (Slot *)(queue->slots + (position & (queue->lap - 1)) * queue->slot_size);
}

// A bad pointer must trap before the slot is taken.
static void touch(volatile char *item, size_t size, End end) {
  char first = item[0];
  (void)item[size - 1];
  if (end == RECEIVING)
    item[0] = first;
}

static bool take(Slot *slot, unsigned stamp, const void *taker, unsigned new_stamp) {
  return __osecpu_exchange64(slot, stamp, taker, new_stamp, &presence) ==
         ((uint64_t)(uintptr_t)taker << 32 | stamp);
}

static unsigned after(const Queue *queue, unsigned lap, unsigned position) {
  unsigned index = (position & (queue->lap - 1)) + 1;
  return lap + (index < queue->capacity ? index : queue->lap);
}

static unsigned next_turn(const Queue *queue, unsigned stamp) {
  return (stamp & -queue->lap) + (stamp & RECEIVING ? queue->lap : RECEIVING);
}

static void copy(const Queue *queue, Slot *slot, End end, void *item) {
  slot->thread = __own.thread;
  memcpy(end == SENDING ? slot + 1 : item, end == SENDING ? item : slot + 1, queue->item_size);
  BARRIER();
  slot->thread = 0;
}

// The slot that is not ready, with the stamp that showed it; or none.
typedef struct {
  Slot *slot;
  unsigned stamp;
} Obstacle;

INLINED static inline Obstacle try_pass(Queue *queue, End end, void *item) {
  for (unsigned position = queue->hints[end == RECEIVING];;) {
    Slot *slot = slot_at(queue, position);
    unsigned stamp = slot->stamp, lap = position & -queue->lap;
    const void *taker = slot->taker;
    int progress = (int)((stamp & ~UNFILLED) - lap - end);
    if (progress > 0) {
      position = after(queue, (stamp - end - 1) & -queue->lap, position);
    } else if (progress < 0) {
      if (!(stamp & TAKEN) || (taker != &presence && !__osecpu_is_dead(taker)))
        return (Obstacle){slot, stamp};
      take(slot, stamp, taker, next_turn(queue, stamp) + (stamp & RECEIVING ? 0 : UNFILLED));
    } else if (stamp & UNFILLED) {
      take(slot, stamp, taker, next_turn(queue, stamp));
    } else if (touch(item, queue->item_size, end), take(slot, stamp, taker, stamp | TAKEN)) {
      queue->hints[end == RECEIVING] = after(queue, lap, position);
      copy(queue, slot, end, item);
      slot->stamp = next_turn(queue, stamp);
      __osecpu_notify();
      return (Obstacle){0};
    }
  }
}

// Nothing tells a waiter when a taker dies, so it looks again each millisecond.
static int pass(Queue *queue, End end, void *item, unsigned microseconds) {
  this_thread();
  for (uint64_t moment = moment_after(microseconds);;) {
    Obstacle met = try_pass(queue, end, item);
    if (!met.slot)
      return thrd_success;
    uint64_t next_look = met.stamp & TAKEN ? moment_after(1000) : NEVER;
    bool is_last = moment <= next_look;
    if (!__await_until(&met.slot->stamp, met.stamp, met.slot->thread,
                       is_last ? moment : next_look) &&
        is_last)
      return thrd_timedout;
  }
}

static int pass_at_once(Queue *queue, End end, void *item) {
  return try_pass(queue, end, item).slot ? thrd_busy : thrd_success;
}

int ose_queue_send(Queue *queue, const void *item, unsigned microseconds) {
  return pass(queue, SENDING, (void *)item, microseconds);
}

int ose_queue_receive(Queue *queue, void *item, unsigned microseconds) {
  return pass(queue, RECEIVING, item, microseconds);
}

int ose_queue_try_send(Queue *queue, const void *item) {
  return pass_at_once(queue, SENDING, (void *)item);
}

int ose_queue_try_receive(Queue *queue, void *item) {
  return pass_at_once(queue, RECEIVING, item);
}
