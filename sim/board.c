#include "sim/board.h"

#include "sim/simulator.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { BRIDGE_BYTES = 4096, SLICE_CYCLES = 4000, IDLE_MILLISECONDS = 100 };

// A signal handler can reach nothing but a global.
static volatile sig_atomic_t is_ending;

static void end_soon(int number) {
  is_ending = number;
}

// Like a real bridge, it drops what the host leaves unread.
static void pump(Simulator *simulator, int master) {
  uint8_t bytes[BRIDGE_BYTES];
  while (!is_ending) {
    if (simulator_is_idle(simulator))
      poll(&(struct pollfd){master, POLLIN, 0}, 1, IDLE_MILLISECONDS);
    ssize_t size = read(master, bytes, sizeof bytes - simulator_unsent(simulator));
    if (size > 0)
      simulator_send(simulator, bytes, size);
    size = (ssize_t)simulator_run(simulator, SLICE_CYCLES, bytes, sizeof bytes);
    if (size && write(master, bytes, size) < 0 && errno != EAGAIN)
      return;
  }
}

// An old link is replaced, and nothing else is.
static bool make_link(const char *link, const char *target, GError **error) {
  if (g_file_test(link, G_FILE_TEST_IS_SYMLINK))
    unlink(link);
  return !symlink(target, link) || fail(error, link, "cannot make the link: %s", g_strerror(errno));
}

// The board keeps the port's other end open, so that its own end outlives each host.
static bool serve(Simulator *simulator, const char *link, GError **error) {
  int master, slave;
  struct termios raw = {0};
  cfmakeraw(&raw);
  if (openpty(&master, &slave, NULL, &raw, NULL))
    return fail(error, link, "cannot make a pseudo-terminal: %s", g_strerror(errno));
  fcntl(master, F_SETFL, O_NONBLOCK);
  bool linked = make_link(link, ptsname(master), error);
  if (linked) {
    pump(simulator, master);
    unlink(link);
  }
  close(master);
  close(slave);
  return linked;
}

bool board_serve(const char *link, const RtlOptions *options, GError **error) {
  Simulator *simulator = simulator_new(
      &(SimulatorOptions){.uses_pins = true, .seed = options->seed, .waves = options->waves});
  if (!simulator)
    return fail(error, options->waves, "cannot write: %s", g_strerror(errno));
  for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++)
    sigaction(*number, &(struct sigaction){.sa_handler = end_soon}, NULL);
  bool served = serve(simulator, link, error);
  simulator_free(simulator);
  return served;
}
