// Signed division by variables: trial division, and digits in any base.
#include "random.h"

static int is_prime(int n) {
  for (int divisor = 2; divisor * divisor <= n; divisor++)
    if (n % divisor == 0)
      return 0;
  return 1;
}

static int digit_sum(int n, int base) {
  int sum = 0;
  for (; n; n /= base)
    sum += n % base;
  return sum;
}

int main(void) {
  int sum = 0, first = 5000 + (int)(next() & 7);
  for (int n = first; n < first + 1500; n++)
    sum += is_prime(n) + digit_sum(n & 1 ? n : -n, (int)(next() & 15) + 2);
  return sum;
}
