// Asks a BME280 on pins 8 and 9 for its number. See docs/guide/bench.md.
#include <osecpu_board.h>
#include <stdio.h>

int main(void) {
  struct ose_i2c bus;
  unsigned char id;
  ose_i2c_open(&bus, 8, 9, 400000);
  if (ose_i2c_transfer(&bus, 0x76, "\xD0", 1, &id, 1))
    return 1;
  printf("chip %02X\n", id);
}
