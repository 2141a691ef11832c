// Threads share a stream and the heap, and a trap inside printf leaves no lock behind.
#include <assert.h>
#include <osecpu.h>
#include <osecpu_threads.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 3, LINES = 10 };

static FILE *shared;

static int print(void *number) {
  int own = *(int *)number;
  for (int line = 0; line < LINES; line++) {
    char *text;
    assert(asprintf(&text, "%.20f", own / 7.0) > 0 && strtod(text, NULL) == own / 7.0);
    fprintf(shared, "%d %s %.20f %d\n", own, text, own / 7.0, line);
    free(text);
    flockfile(shared), flockfile(shared), funlockfile(shared);
    fputs("held ", shared);
    thrd_yield();
    fputs("together\n", shared);
    funlockfile(shared);
  }
  return 0;
}

static void print_badly(void *text) {
  fprintf(shared, "%s", (char *)text);
}

int main(void) {
  static int numbers[THREADS] = {0, 1, 2};
  thrd_t threads[THREADS];
  struct ose_fault fault;
  if (!(shared = tmpfile()))
    return 1;
  assert(ose_try(print_badly, NULL, &fault));
  for (int i = 0; i < THREADS; i++)
    thrd_create(&threads[i], print, &numbers[i]);
  for (int i = 0; i < THREADS; i++)
    thrd_join(threads[i], NULL);

  if (fseek(shared, 0, SEEK_SET))
    return 1;
  int next[THREADS] = {0}, held = 0;
  for (char line[80], one[30], other[30]; fgets(line, sizeof line, shared);) {
    int own, number;
    if (sscanf(line, "%d %29s %29s %d", &own, one, other, &number) == 4)
      next[own] += !strcmp(one, other) && number == next[own];
    else
      held += !strcmp(line, "held together\n");
  }
  assert(held == THREADS * LINES && next[0] + next[1] + next[2] == THREADS * LINES);
  puts("passed");
}
