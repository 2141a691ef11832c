#include "tools/run/on_board.h"

#include "base/command.h"
#include "machines/cable/find.h"
#include "machines/cable/inquiry.h"
#include "machines/cable/serial.h"
#include "machines/cable/session.h"
#include <unistd.h>

// The bar is gone by the time that the program prints.
static void show_progress(Port *port, unsigned done, unsigned total) {
  static const char bar[] = "##############################";
  const int width = sizeof bar - 1;
  (void)port;
  if (done == total)
    fputs("\r\033[K", stderr);
  else
    fprintf(stderr, "\rUploading [%-*.*s] %2u%%", width, (int)(width * done / total), bar,
            100 * done / total);
}

static char *choose_port(const char *named, int *baud, GError **error) {
  const char *root = g_getenv("OSECPU_DEVICE_ROOT");
  char *path = find_port(root ? root : "/", named, baud, error);
  if (path && named && !g_str_equal(path, named))
    command_say(named, "note", "this is the board's flash channel; using its UART, %s", path);
  return path;
}

static bool run(const Machine *machine, const Job *job, Outcome *outcome, GError **error) {
  const BoardMachine *board = (const BoardMachine *)machine;
  int usual_baud = BAUD;
  g_autofree char *path = choose_port(board->port, &usual_baud, error);
  Port *port = path ? serial_open(path, board->baud ? board->baud : usual_baud, error) : NULL;
  if (!port)
    return false;
  port->insists_on_baud = board->baud;
  port->on_progress = isatty(STDERR_FILENO) ? show_progress : NULL;
  port->may_run_again = true;
  bool ran = session_run(port, job->program, job->rom, job->services, outcome, error);
  if (ran && outcome->cycles && !board->baud && port->baud != usual_baud)
    command_say(path, "note", "the board runs at %d baud; --baud %d saves the search", port->baud,
                port->baud);
  serial_close(port);
  return ran;
}

static bool ask(const Machine *machine, const Job *job, Outcome *outcome, GError **error) {
  g_autofree char *path = choose_port(((const BoardMachine *)machine)->port, &(int){0}, error);
  Port *port = path ? serial_open(path, OSE_TERMINAL_BAUD, error) : NULL;
  if (!port)
    return false;
  bool is_answered = inquire(port, job->program, job->rom, outcome, error);
  serial_close(port);
  return is_answered;
}

BoardMachine board_that_stood_alone(const char *port) {
  return (BoardMachine){{translate_alone, ask}, .port = port};
}

BoardMachine board_machine(const char *port, int baud) {
  return (BoardMachine){{translate, run}, port, baud};
}
