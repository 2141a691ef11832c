// Pin 0 is wired to pin 9. Only the chosen edges count, and a pulse is kept without a handler.
#include <assert.h>
#include <osecpu_board.h>
#include <unistd.h>

static volatile unsigned calls, seen;

static void note(void) {
  calls++;
  seen |= ose_take_edges();
}

static void set(_Bool level) {
  ose_pin_write(0, level);
  usleep(5);
  assert(ose_pin_read(9) == level);
}

int main(void) {
  ose_on_edges(OSE_PIN(9), 0, NULL);
  set(1), set(0);
  assert(ose_take_edges() == OSE_PIN(9) && !ose_take_edges());
  set(1), set(0);
  ose_on_edges(0, OSE_PIN(9) | OSE_BUTTON(3), note);
  set(1);
  assert(!calls);
  set(0);
  assert(calls == 1 && seen == OSE_PIN(9));
  ose_on_edges(0, 0, NULL);
  set(1), set(0);
  assert(calls == 1);
}
