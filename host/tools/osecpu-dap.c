// osecpu-dap: the debugger for editors.
#include "base/command.h"
#include "base/memory_file.h"
#include "sim/simulated.h"
#include "tools/dap/adapter.h"
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

// The standard streams are the protocol's alone. Whatever the tools or the compiler print goes to a
// file, and from there to the client.
static int serve(int nothing, int messages) {
  int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0),
      output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(nothing, STDIN_FILENO);
  dup2(messages, STDOUT_FILENO);
  dup2(messages, STDERR_FILENO);
  signal(SIGPIPE, SIG_IGN);
  SimulatedMachine core = {.options.seed = 1};
  return adapter_serve(input, output, messages, simulated_machine(&core)) ? 0 : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
  g_autoptr(GOptionContext) command = command_new(
      NULL,
      "Serves the Debug Adapter Protocol on standard input and output, for an editor to start.",
      (const GOptionEntry[]){{0}});
  if (!command_parse(command, &argc, &argv))
    return EXIT_BAD_USAGE;
  if (argc > 1) {
    command_misused("unexpected '%s'; the editor names the program, in its launch request",
                    argv[1]);
    return EXIT_BAD_USAGE;
  }
  g_autoptr(GError) error = NULL;
  int nothing = memory_file("", 0, &error), messages = error ? -1 : memory_file("", 0, &error);
  if (nothing >= 0 && messages >= 0)
    return serve(nothing, messages);
  command_report(error);
  return EXIT_BAD_INPUT;
}
