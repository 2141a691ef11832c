// Recursion with backtracking: the eight queens.
#include "random.h"

static char column[16], rising[32], falling[32];

static int solutions(int row, int size) {
  if (row == size)
    return 1;
  int count = 0;
  for (int x = 0; x < size; x++)
    if (!column[x] && !rising[row + x] && !falling[row - x + size]) {
      column[x] = rising[row + x] = falling[row - x + size] = 1;
      count += solutions(row + 1, size);
      column[x] = rising[row + x] = falling[row - x + size] = 0;
    }
  return count;
}

int main(void) {
  return solutions(0, 9 - (next() == 0));
}
