// Adds up the numbers that a terminal on pins 1 and 2 sends, until a word that is none.
#include <osecpu_board.h>
#include <stdio.h>

int main(void) {
  if (ose_uart_open(0, 115200))
    return perror("uart"), 1;
  FILE *in = ose_uart_fopen("r"), *out = ose_uart_fopen("w");
  for (int number, sum = 0; fscanf(in, "%d", &number) == 1;)
    fprintf(out, "sum %d\n", sum += number);
  ose_uart_close();
}
