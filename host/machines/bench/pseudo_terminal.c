#include "machines/bench/pseudo_terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <stdlib.h>
#include <unistd.h>

static struct termios settings_for(int baud) {
  struct termios raw = {0};
  cfmakeraw(&raw);
  cfsetspeed(&raw, baud);
  return raw;
}

bool pseudo_terminal_open(PseudoTerminal *pty, const char *link, int baud, GError **error) {
  struct termios raw = settings_for(baud);
  if (openpty(&pty->master, &pty->slave, NULL, &raw, NULL))
    return fail(error, link, "cannot make a pseudo-terminal: %s", g_strerror(errno));
  fcntl(pty->master, F_SETFL, O_NONBLOCK);
  if (g_file_test(link, G_FILE_TEST_IS_SYMLINK))
    unlink(link);
  if (!symlink(ptsname(pty->master), link))
    return (pty->link = g_strdup(link));
  fail(error, link, "cannot make the link: %s", g_strerror(errno));
  close(pty->master);
  close(pty->slave);
  return false;
}

void pseudo_terminal_close(PseudoTerminal *pty) {
  if (!pty->link)
    return;
  unlink(pty->link);
  g_clear_pointer(&pty->link, g_free);
  close(pty->master);
  close(pty->slave);
}

bool pseudo_terminal_is_at(const PseudoTerminal *pty, int baud) {
  struct termios set, wanted = settings_for(baud);
  return !tcgetattr(pty->slave, &set) && cfgetospeed(&set) == cfgetospeed(&wanted);
}
