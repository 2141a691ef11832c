// A command shell for a board with no host. The LED blinks while it waits, and a trap restarts it.
#include <osecpu_board.h>
#include <osecpu_console.h>
#include <osecpu_restart.h>
#include <stdio.h>

int main(void) {
  struct ose_start start = ose_why_started();
  if (start.cause == OSE_TRAP)
    printf("restarted after %s\n", start.trap);
  ose_restart_on_trap(1);

  for (char line[80];;) {
    printf("> ");
    while (!ose_line_ready())
      ose_leds = ose_timer >> 19 & 1;
    int a, b;
    if (!fgets(line, sizeof line, stdin) || *line == 'q')
      return 0;
    if (sscanf(line, "%d / %d", &a, &b) == 2) // NOLINT(cert-err34-c)
      printf("%d\n", a / b); // NOLINT(clang-analyzer-core.DivideZero): that is the trap
  }
}
