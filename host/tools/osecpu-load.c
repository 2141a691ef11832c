// osecpu-load: runs a program on a board.
#include "tools/run/on_board.h"
#include "tools/run/run.h"

enum { LEAST_BAUD = 115200 };

int main(int argc, char **argv) {
  int baud = 0;
  gboolean asks = false;
  const GOptionEntry entries[] = {
      {"baud", 0, 0, G_OPTION_ARG_INT, &baud,
       "The rate that the bitstream was built for (default: find it)", "RATE"},
      {"backtrace", 0, 0, G_OPTION_ARG_NONE, &asks,
       "Load nothing, but ask where the stored PROGRAM has trapped", NULL},
      {0},
  };
  g_autoptr(GOptionContext) command =
      command_new("PROGRAM [PORT] [-- ARGUMENT...]",
                  "Stops the board, uploads a program, runs it and shows its output.", entries);
  g_auto(RunOptions) options = {0};
  if (!run_options_parse(&options, command, argc, argv))
    return EXIT_NOT_RUN;
  BoardMachine board =
      asks ? board_that_stood_alone(options.operands[0]) : board_machine(options.operands[0], baud);
  if (!options.program)
    command_misused("no program is named");
  else if (baud && baud < LEAST_BAUD)
    command_misused("--baud takes a rate from %d", LEAST_BAUD);
  else if (asks && (baud || options.debug))
    command_misused("--backtrace asks at the terminal's rate and runs nothing, so it takes no "
                    "--baud or --debug");
  else if (board.port && options.operands[1])
    command_misused("unexpected '%s'; the program's own arguments go after --",
                    options.operands[1]);
  else
    return run_program(&options, &board.machine);
  return EXIT_NOT_RUN;
}
