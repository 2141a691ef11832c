/* life: Conway's Game of Life on a 48x48 byte grid with a dead border. */

#define N 48
#define GENERATIONS 16

volatile unsigned seed = 12345;

static unsigned char even[N + 2][N + 2], odd[N + 2][N + 2];

static unsigned step(unsigned char from[][N + 2], unsigned char to[][N + 2]) {
  unsigned population = 0;

  for (int y = 1; y <= N; y++) {
    for (int x = 1; x <= N; x++) {
      int neighbours = from[y - 1][x - 1] + from[y - 1][x] + from[y - 1][x + 1] + from[y][x - 1] +
                       from[y][x + 1] + from[y + 1][x - 1] + from[y + 1][x] + from[y + 1][x + 1];
      int alive = neighbours == 3 || (neighbours == 2 && from[y][x]);

      to[y][x] = (unsigned char)alive;
      population += (unsigned)alive;
    }
  }
  return population;
}

int main(void) {
  unsigned state = seed;
  unsigned sum = 0;

  for (int y = 1; y <= N; y++) {
    for (int x = 1; x <= N; x++) {
      state = state * 1664525u + 1013904223u;
      even[y][x] = (state >> 29) < 3u;
    }
  }
  for (int generation = 0; generation < GENERATIONS; generation += 2) {
    sum = sum * 31u + step(even, odd);
    sum = sum * 31u + step(odd, even);
  }
  for (int y = 1; y <= N; y++)
    for (int x = 1; x <= N; x++)
      sum = sum * 31u + even[y][x];
  return (int)(sum & 0x7fffffffu);
}
