// Bit-fields of a register are reached with narrow accesses.
#include <osecpu_board.h>
extern volatile struct {
  unsigned first : 1, second : 1;
} lights OSE_DEVICE(leds);
int main(void) {
  lights.first = 1;
  lights.second = 1;
  return !(lights.first && lights.second);
}
