// Hangs, and is restarted by the watchdog.
#include <osecpu_board.h>
#include <osecpu_restart.h>
#include <stdio.h>

int main(void) {
  if (ose_why_started().cause == OSE_WATCHDOG)
    return puts("restarted by the watchdog"), 0;
  ose_watchdog_feed(5);
  puts("hanging");
  for (;;)
    ;
}
