// memcpy and memset reach registers too.
#include <osecpu_board.h>
#include <string.h>
int main(void) {
  struct ose_pmod wanted = {0, 9, 15}, seen;
  memcpy((void *)&ose_pmod0, &wanted, sizeof wanted);
  memcpy(&seen, (void *)&ose_pmod0, sizeof seen);
  memset((void *)&ose_pmod0.outputs, 0, 1);
  return seen.outputs != 9 || seen.drives != 15 || ose_pmod0.outputs;
}
