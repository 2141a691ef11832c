/* sieve: sieve of Eratosthenes on a byte array, repeated with slightly different limits. */

#define SIZE 16384
#define ROUNDS 4

volatile unsigned seed = 12345;

static unsigned char composite[SIZE];

static unsigned sieve(int limit) {
  unsigned sum = 0;

  for (int i = 0; i < limit; i++)
    composite[i] = 0;
  for (int i = 2; i < limit; i++) {
    if (composite[i])
      continue;
    sum += (unsigned)i;
    for (int j = i + i; j < limit; j += i)
      composite[j] = 1;
  }
  return sum;
}

int main(void) {
  unsigned state = seed;
  unsigned sum = 0;

  for (int round = 0; round < ROUNDS; round++) {
    state = state * 1664525u + 1013904223u;
    sum = sum * 31u + sieve(SIZE - (int)(state >> 24));
  }
  return (int)(sum & 0x7fffffffu);
}
