// Division by variables and by constants: greatest common divisors, powers and digit sums.
#include "random.h"

static int common_divisor(int a, int b) {
  return b ? common_divisor(b, a % b) : a;
}

static unsigned power(unsigned base, unsigned exponent, unsigned modulus) {
  unsigned result = 1;
  for (; exponent && modulus; exponent /= 2, base = base * base % modulus)
    if (exponent & 1)
      result = result * base % modulus;
  return result;
}

int main(void) {
  unsigned sum = 0;
  for (int i = 0; i < 500; i++) {
    int a = (int)(next() >> 12), b = (int)(next() >> 17) + 1;
    sum += common_divisor(a, b) + power(a & 0xFFF, a >> 8, b);
    for (int n = (int)(next() >> 1); n; n /= 10)
      sum += n % 10;
  }
  return (int)(sum >> 1);
}
