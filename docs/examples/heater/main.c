// A heater that takes signed orders over the second UART, and outlives its parser's faults. See
// docs/guide/tutorial-device.md.
#include "control.h"
#include "parser.h"
#include "vault.h"
#include <osecpu.h>
#include <osecpu_board.h>
#include <stdio.h>
#include <string.h>

static FILE *port;
static char line[80];
static struct command command;

// The rest of a line that is too long is dropped.
static void read_line(void) {
  size_t length = 0;
  for (int c; (c = ose_uart_get()) != '\n' && c != '\r';)
    if (length + 1 < sizeof line)
      line[length++] = (char)c;
  line[length] = '\0';
}

static void call_parser(void *unused) {
  (void)unused;
  command = parse(ose_lend_read_only(line, strlen(line) + 1));
}

// Whatever the parser says may be a lie, so the vault has the last word.
static void obey(void) {
  if (command.kind == STATUS) {
    fprintf(port, "target %u, missed %u, parsed %u\r\n", target, missed_periods, command.lines);
  } else if (command.kind == SET && command.power <= 100 &&
             vault_accepts(command.power, command.serial, command.tag)) {
    target = command.power;
    fputs("ok\r\n", port);
  } else {
    fputs("refused\r\n", port);
  }
}

int main(void) {
  if (ose_uart_open(0, 115200) || !(port = ose_uart_fopen("w")) || !control_start())
    return 1;
  for (;;) {
    struct ose_fault fault;
    read_line();
    if (!*line)
      continue;
    if (ose_try(call_parser, NULL, &fault)) {
      fprintf(port, "%s in %s; restarting it\r\n", fault.trap, fault.compartment);
      ose_restart("parser");
    } else {
      obey();
    }
  }
}
