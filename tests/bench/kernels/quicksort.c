/* quicksort: recursive Hoare quicksort of 4096 pseudo-random integers. */

#define COUNT 4096
#define ROUNDS 2

volatile unsigned seed = 12345;

static int values[COUNT];

static void quicksort(int *v, int low, int high) {
  while (low < high) {
    int pivot = v[(low + high) >> 1];
    int i = low;
    int j = high;

    while (i <= j) {
      while (v[i] < pivot)
        i++;
      while (v[j] > pivot)
        j--;
      if (i <= j) {
        int swap = v[i];
        v[i++] = v[j];
        v[j--] = swap;
      }
    }
    /* Recursing into the smaller part keeps the stack shallow. */
    if (j - low < high - i) {
      quicksort(v, low, j);
      low = i;
    } else {
      quicksort(v, i, high);
      high = j;
    }
  }
}

int main(void) {
  unsigned state = seed;
  unsigned sum = 0;

  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < COUNT; i++) {
      state = state * 1664525u + 1013904223u;
      values[i] = (int)(state >> 8);
    }
    quicksort(values, 0, COUNT - 1);
    for (int i = 0; i < COUNT; i++)
      sum = sum * 31u + (unsigned)values[i];
  }
  return (int)(sum & 0x7fffffffu);
}
