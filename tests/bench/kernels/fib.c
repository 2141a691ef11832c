/* fib: naive doubly recursive Fibonacci, a test of calls and returns. */

volatile unsigned seed = 12345;

static int fib(int n) {
  if (n < 2)
    return n;
  return fib(n - 1) + fib(n - 2);
}

int main(void) {
  return fib(23 + (int)(seed & 1u));
}
