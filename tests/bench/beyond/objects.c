// Prints the cycles of a hundred steps through lists of several lengths, and of other work on them.
#include <osecpu.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEW = 900, MANY = 2500, SCATTERED = 1000 };

struct node {
  struct node *next;
  int value;
};

static volatile int sink;

static struct node *grow(struct node *first, int count) {
  for (struct node *node; count--; first = node)
    *(node = malloc(sizeof *node)) = (struct node){first, count};
  return first;
}

__attribute__((noinline)) static unsigned walk(const struct node *node, int count) {
  unsigned start = ose_cycles();
  for (; node; node = node->next)
    sink = node->value;
  return 100 * ((unsigned)ose_cycles() - start) / count;
}

// So many steps apart, two nodes have the same descriptor.
static unsigned contend(const struct node *first, int steps) {
  const volatile struct node *one = first, *other = first;
  while (steps--)
    other = other->next;
  unsigned start = ose_cycles();
  for (int i = 0; i < SCATTERED / 2; i++)
    sink = one->value + other->value;
  return 100 * ((unsigned)ose_cycles() - start) / SCATTERED;
}

static unsigned churn(void) {
  unsigned start = ose_cycles();
  for (int i = 0; i < 10000; i++) {
    void *volatile block = malloc(16);
    free(block);
  }
  return ((unsigned)ose_cycles() - start) / 100;
}

int main(void) {
  struct node *list = grow(NULL, FEW);
  walk(list, FEW);
  unsigned few = walk(list, FEW);
  list = grow(list, MANY - FEW);
  walk(list, MANY);
  unsigned many = walk(list, MANY), miss = contend(list, 128) - contend(list, 1);
  fprintf(stderr, "%u %u %u %u", few, many, miss, churn());
}
