// Dynamic programming: edit distances.
#include "random.h"

enum { LENGTH = 100 };

static int least(int a, int b) {
  return a < b ? a : b;
}

static int distance(const char *a, const char *b) {
  static short cost[LENGTH + 1][LENGTH + 1];
  for (int i = 0; i <= LENGTH; i++)
    cost[i][0] = cost[0][i] = (short)i;
  for (int i = 1; i <= LENGTH; i++)
    for (int j = 1; j <= LENGTH; j++)
      cost[i][j] = (short)least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
  return cost[LENGTH][LENGTH];
}

int main(void) {
  char a[LENGTH], b[LENGTH];
  int sum = 0;
  for (int round = 0; round < 6; round++) {
    for (int i = 0; i < LENGTH; i++)
      a[i] = "acgt"[next() & 3], b[i] = "acgt"[next() & 3];
    sum = sum * 7 + distance(a, b);
  }
  return sum;
}
