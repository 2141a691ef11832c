// Lists the parts on an I2C bus on pins 2 and 3, with what each has in its register 0xD0.
#include <osecpu_board.h>
#include <stdio.h>

enum { SCL = 2, SDA = 3, FIRST_ADDRESS = 0x08, LAST_ADDRESS = 0x77, CHIP_ID = 0xD0 };

int main(void) {
  struct ose_i2c bus;
  if (ose_i2c_open(&bus, SCL, SDA, 400000))
    return perror("i2c"), 1;
  for (unsigned address = FIRST_ADDRESS; address <= LAST_ADDRESS; address++) {
    unsigned char wanted = CHIP_ID, id;
    if (!ose_i2c_transfer(&bus, address, &wanted, 1, &id, 1))
      printf("0x%02X: chip 0x%02X\n", address, id);
  }
}
