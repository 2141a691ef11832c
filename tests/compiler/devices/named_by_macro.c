// A macro may name the device.
#include <osecpu_board.h>
#define LAMP_SLOT leds
extern volatile unsigned lamp OSE_DEVICE(LAMP_SLOT);
int main(void) {
  return lamp = 0;
}
