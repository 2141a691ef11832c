// A timer's handler samples pin 0, and passes each sample through a queue to a thread.
#include <osecpu_board.h>
#include <osecpu_threads.h>
#include <stdio.h>

static struct ose_queue *samples;

static void sample(void) {
  int level = ose_pin_read(0);
  ose_queue_try_send(samples, &level);
}

static int average(void *count) {
  int sum = 0;
  for (int i = 0, level; i < *(int *)count; i++, sum += level)
    ose_queue_receive(samples, &level, OSE_FOREVER);
  return 100 * sum / *(int *)count;
}

int main(void) {
  int count = 200, percent;
  thrd_t thread;
  samples = ose_queue_create(sizeof(int), 8);
  if (!samples || ose_thread_create(&thread, average, &count, 20, 512) != thrd_success)
    return 1;
  ose_every(50, sample);
  thrd_join(thread, &percent);
  printf("high for %d%% of the time\n", percent);
}
