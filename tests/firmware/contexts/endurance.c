// A compartment faults in many ways and is restarted each time, while another thread waits inside
// it. The heap must then hold as many objects, and as large a one, as it did before.
#include <assert.h>
#include <osecpu.h>
#include <osecpu_threads.h>
#include <stdio.h>
#include <stdlib.h>

void misbehave(void *round), linger(void *unused);

static int count_objects(void) {
  void **last = NULL, **next;
  int count = 0;
  for (; (next = (void **)malloc(4)); last = next, count++)
    *next = (void *)last;
  for (; last; last = next) {
    next = (void **)*last;
    free((void *)last);
  }
  return count;
}

static int largest_object(void) {
  int size = 0;
  for (int step = 1 << 15; step; step /= 2) {
    void *volatile block = malloc(size + step);
    size += block ? step : 0;
    free(block);
  }
  return size;
}

static int visit(void *unused) {
  return ose_try(linger, unused, NULL);
}

static void play(int rounds) {
  for (int round = 0; round < rounds; round++) {
    thrd_t visitor;
    int is_visited = round % 16 == 0, result = 1;
    if (is_visited)
      assert(ose_thread_create(&visitor, visit, NULL, OSE_HIGHEST_PRIORITY, 512) == thrd_success);
    assert(ose_try(misbehave, ose_lend(&round, sizeof round), NULL));
    assert(!ose_restart("faulty"));
    if (is_visited)
      thrd_join(visitor, &result);
    assert(result);
  }
}

int main(int count, char **words) {
  int rounds = atoi(words[count - 1]);
  puts("objects, bytes");
  for (int i = 0; i < 2; i++) {
    play(i ? rounds : 17);
    printf("%d %d\n", count_objects(), largest_object());
  }
}
