// Asks a flash memory on pins 0 to 3 who made it, at 24 MHz.
#include <osecpu_board.h>
#include <stdio.h>

enum { SELECT = 0, READ_JEDEC_ID = 0x9F };

int main(void) {
  unsigned char bytes[4] = {READ_JEDEC_ID};
  ose_pin_write(SELECT, 1);
  if (ose_spi_open(0, 24000000, 0))
    return perror("spi"), 1;
  ose_pin_write(SELECT, 0);
  ose_spi_transfer(bytes, bytes, sizeof bytes);
  ose_pin_write(SELECT, 1);
  printf("maker %02X, part %02X%02X\n", bytes[1], bytes[2], bytes[3]);
}
