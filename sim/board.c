#include "sim/board.h"

#include "encoding.h"
#include "machines/bench/pseudo_terminal.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { IDLE_MILLISECONDS = 100 };

typedef struct {
  Simulator *simulator;
  Port *cable;
  int baud;
  const Panel *panel;
  PseudoTerminal pty;
} Board;

// A signal handler can reach nothing but a global.
static volatile sig_atomic_t is_ending;

static void end_soon(int number) {
  is_ending = number;
}

static void follow_baud(const Board *board) {
  board->cable->set_baud(board->cable, pseudo_terminal_is_at(&board->pty, board->baud) ? board->baud
                                       : pseudo_terminal_is_at(&board->pty, OSE_TERMINAL_BAUD)
                                           ? OSE_TERMINAL_BAUD
                                           : 0);
}

// The pseudo-terminal would hold more than a bridge does, so what is unread counts against that.
static bool deliver(const Board *board, const uint8_t *bytes, ssize_t size) {
  int unread = 0;
  ioctl(board->pty.slave, FIONREAD, &unread);
  size = MIN(size, BRIDGE_BYTES - 1 - unread);
  return size <= 0 || write(board->pty.master, bytes, size) >= 0 || errno == EAGAIN;
}

static void pump(const Board *board) {
  Port *cable = board->cable;
  uint8_t bytes[BRIDGE_BYTES];
  while (!is_ending && !board->panel->is_off) {
    if (simulator_is_idle(board->simulator))
      poll(&(struct pollfd){board->pty.master, POLLIN, 0}, 1,
           cable_is_carrying(cable) ? 1 : IDLE_MILLISECONDS);
    size_t unsent = simulator_unsent(board->simulator);
    ssize_t size = read(board->pty.master, bytes, sizeof bytes - MIN(unsent, sizeof bytes));
    follow_baud(board);
    if (size > 0)
      cable->write(cable, bytes, size, NULL);
    size = cable->read(cable, bytes, sizeof bytes, 1, NULL);
    if (size && !deliver(board, bytes, size))
      return;
  }
}

static bool serve(Board *board, const char *path, int first_baud, GError **error) {
  if (!pseudo_terminal_open(&board->pty, path, first_baud, error))
    return false;
  pump(board);
  pseudo_terminal_close(&board->pty);
  return true;
}

static bool board_start(Board *board, const RtlOptions *options, GError **error) {
  const CableOptions *cable = options->cable ? options->cable : &(CableOptions){0};
  board->simulator = rtl_start(options, (SimulatorOptions){.uses_pins = true}, error);
  if (!board->simulator)
    return false;
  board->cable = cable_new(board->simulator, cable);
  board->baud = cable->baud ? cable->baud : BAUD;
  return true;
}

static void board_clear(Board *board) {
  g_clear_pointer(&board->cable, cable_free);
  g_clear_pointer(&board->simulator, simulator_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Board, board_clear)

bool board_serve(const char *path, const RtlOptions *options, GError **error) {
  g_auto(Board) board = {.panel = options->panel};
  if (!board_start(&board, options, error))
    return false;
  for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++)
    sigaction(*number, &(struct sigaction){.sa_handler = end_soon}, NULL);
  // What a stored program prints before a terminal has opened the port should be right too.
  return serve(&board, path, options->flash ? OSE_TERMINAL_BAUD : board.baud, error);
}
