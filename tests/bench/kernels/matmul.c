/* matmul: product of two 32x32 matrices of signed integers, with fresh inputs each round. */

#define N 32
#define ROUNDS 4

volatile unsigned seed = 12345;

static unsigned state;
static int a[N][N], b[N][N], c[N][N];

static int next_element(void) {
  state = state * 1664525u + 1013904223u;
  return (int)(state >> 20) - 2048;
}

static void multiply(void) {
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) {
      int dot = 0;
      for (int k = 0; k < N; k++)
        dot += a[i][k] * b[k][j];
      c[i][j] = dot;
    }
  }
}

int main(void) {
  unsigned sum = 0;

  state = seed;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < N; i++) {
      for (int j = 0; j < N; j++) {
        a[i][j] = next_element();
        b[i][j] = next_element();
      }
    }
    multiply();
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        sum = sum * 31u + (unsigned)c[i][j];
  }
  return (int)(sum & 0x7fffffffu);
}
