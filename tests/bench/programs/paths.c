// A priority queue: shortest paths across a grid.
#include "random.h"

enum { SIDE = 48, CELLS = SIDE * SIDE };

static unsigned char toll[CELLS];
static unsigned best[CELLS], queue[CELLS];
static int queued;

static void push(unsigned entry) {
  int at = queued++;
  for (; at && queue[(at - 1) / 2] > entry; at = (at - 1) / 2)
    queue[at] = queue[(at - 1) / 2];
  queue[at] = entry;
}

static unsigned pop(void) {
  unsigned first = queue[0], last = queue[--queued];
  int at = 0;
  for (int child; (child = 2 * at + 1) < queued; at = child) {
    child += child + 1 < queued && queue[child + 1] < queue[child];
    if (queue[child] >= last)
      break;
    queue[at] = queue[child];
  }
  queue[at] = last;
  return first;
}

static void reach(int x, int y, unsigned cost) {
  int cell = y * SIDE + x;
  if (x >= 0 && x < SIDE && y >= 0 && y < SIDE && cost + toll[cell] < best[cell])
    push((best[cell] = cost + toll[cell]) << 12 | cell);
}

int main(void) {
  unsigned sum = 0;
  for (int round = 0; round < 2; round++) {
    for (int cell = 0; cell < CELLS; cell++)
      toll[cell] = next() >> 26, best[cell] = ~0U;
    for (reach(0, 0, 0); queued;) {
      unsigned entry = pop(), cost = entry >> 12;
      int x = (int)(entry & 0xFFF) % SIDE, y = (int)(entry & 0xFFF) / SIDE;
      reach(x - 1, y, cost), reach(x + 1, y, cost), reach(x, y - 1, cost), reach(x, y + 1, cost);
    }
    sum = sum * 1000 + best[CELLS - 1];
  }
  return (int)sum;
}
