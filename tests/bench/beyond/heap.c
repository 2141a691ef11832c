// Prints how many of 6,000 random changes of size fail in a crowded heap, and the least that was
// alive then.
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 32, LARGEST = 2500, CHANGES = 6000 };

static unsigned next(void) {
  static unsigned state = 1;
  return (state = state * 1664525 + 1013904223) >> 8;
}

static void change(int frees_first) {
  void *blocks[BLOCKS] = {0};
  unsigned sizes[BLOCKS] = {0}, alive = 0, least = -1, failures = 0;
  for (int i = 0; i < CHANGES; i++) {
    unsigned which = next() % BLOCKS, size = 1 + next() % LARGEST;
    if (frees_first) {
      free(blocks[which]);
      blocks[which] = NULL;
      alive -= sizes[which];
      sizes[which] = 0;
    }
    void *block = realloc(blocks[which], size);
    if (block) {
      blocks[which] = block;
      alive += size - sizes[which];
      sizes[which] = size;
    }
    failures += !block;
    least = !block && alive < least ? alive : least;
  }
  for (int i = 0; i < BLOCKS; i++)
    free(blocks[i]);
  fprintf(stderr, "%u %u ", failures, least);
}

int main(void) {
  change(1);
  change(0);
}
