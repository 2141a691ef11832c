// osecpu-load: runs a program on a board.
#include "link/serial.h"
#include "link/session.h"
#include "run/run.h"

static bool run_on_board(void *path, const Program *program, Services *services, Outcome *outcome,
                         GError **error) {
  g_autoptr(Rom) rom = translate(program, error);
  Port *port = rom ? serial_open(path, error) : NULL;
  if (!port)
    return false;
  bool ran = session_run(port, program, rom, services, outcome, error);
  serial_close(port);
  return ran;
}

int main(int argc, char **argv) {
  g_autoptr(GOptionContext) command =
      command_new("PROGRAM PORT [-- ARGUMENT...]",
                  "Stops the board, uploads a program, runs it and shows its output.",
                  (const GOptionEntry[]){{0}});
  g_auto(RunOptions) options = {0};
  if (!run_options_parse(&options, command, argc, argv))
    return EXIT_NOT_RUN;
  if (!options.program)
    command_misused("no program is named");
  else if (!options.operands[0])
    command_misused("no port is named");
  else if (options.operands[1])
    command_misused("unexpected '%s'; the program's own arguments go after --",
                    options.operands[1]);
  else
    return run_program(&options, run_on_board, options.operands[0]);
  return EXIT_NOT_RUN;
}
