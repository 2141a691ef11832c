// Locals that only some ways use. Each must start as it is written, and last as long as its block.
#include <stdio.h>

#define OPAQUE __attribute__((noinline))

static int *volatile kept, *volatile other;

// Leaves dirt for the next local that gets these bytes.
OPAQUE static int sum_and_fill(int *words, int count, int with) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += words[i], words[i] = with + i;
  return sum;
}

OPAQUE static int pooled(int depth, const int *outer) {
  int own[5] = {0}, rare[7] = {0};
  if (!depth)
    return outer ? outer[1] : 0;
  int sum = sum_and_fill(own, 5, depth);
  switch (depth % 5) {
  case 0:
  case 3: return sum + pooled(depth - 1, own) + own[depth % 4];
  case 1:
    for (int i = 0; i < 3; i++)
      sum += sum_and_fill(rare, 7, i);
    return sum + pooled(depth - 1, rare) + rare[depth % 7];
  default: return pooled(depth - 1, outer) + own[depth % 3];
  }
}

OPAQUE static int chosen(int depth, int *outer) {
  int own[3] = {0};
  int *either = depth % 3 ? outer : own;
  int sum = depth ? chosen(depth - 1, either) : 0;
  return sum + sum_and_fill(either, 3, depth);
}

OPAQUE static int in_a_loop(int rounds) {
  int across[20] = {0}, sum = 0;
  for (int i = 0; i < rounds; i++) {
    int each[20] = {0};
    if (i % 2)
      sum += sum_and_fill(across, 20, i) + sum_and_fill(each, 20, i);
  }
  return sum;
}

OPAQUE static int escaping(int way) {
  int first[3] = {0}, second[90] = {0};
  if (way == 0)
    return 0;
  kept = first;
  if (way == 1 || way == 2)
    return sum_and_fill(kept, 3, way);
  other = second;
  return sum_and_fill(other, 90, way) + sum_and_fill(kept, 3, way) + escaping(way - 3);
}

OPAQUE static int crossing(int way) {
  int outer[4] = {0}, none[4] = {0};
  kept = NULL;
  if (way) {
    int inner[4] = {0};
    other = inner;
    if (way == 1)
      return sum_and_fill(other, 4, 7);
    kept = outer;
    sum_and_fill(kept, 4, 9);
  }
  return sum_and_fill(kept ? kept : none, 4, 1);
}

int main(void) {
  for (int i = 0; i < 90; i += 1 + i / 4)
    printf("%d %d %d %d %d\n", pooled(i, NULL), chosen(i, (int[3]){0}), in_a_loop(i % 7),
           escaping(i % 11), crossing(i % 3));
}
