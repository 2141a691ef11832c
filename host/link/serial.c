#include "link/serial.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

enum { WRITE_PATIENCE = 2000 }; // milliseconds

typedef struct {
  Port port; // first, so that a Port * is a Serial *
  int fd;
  struct termios found;
} Serial;

static bool lost(const Port *port, int cause, GError **error) {
  return fail(error, port->name, "the board has gone (%s); check the cable", g_strerror(cause));
}

static bool serial_write(Port *port, const uint8_t *bytes, size_t size, GError **error) {
  int fd = ((Serial *)port)->fd;
  while (size) {
    ssize_t written = write(fd, bytes, size);
    if (written < 0 && errno != EAGAIN && errno != EINTR)
      return lost(port, errno, error);
    if (written < 0 && !poll(&(struct pollfd){fd, POLLOUT, 0}, 1, WRITE_PATIENCE))
      return fail(error, port->name, "the port takes no more bytes");
    bytes += MAX(written, 0);
    size -= MAX(written, 0);
  }
  return true;
}

static ssize_t serial_read(Port *port, uint8_t *bytes, size_t room, int milliseconds,
                           GError **error) {
  int fd = ((Serial *)port)->fd;
  if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, milliseconds) <= 0)
    return 0;
  ssize_t size = read(fd, bytes, room);
  if (size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR)))
    return MAX(size, 0);
  lost(port, size ? errno : EIO, error);
  return -1;
}

static int64_t serial_now(Port *port) {
  (void)port;
  return g_get_monotonic_time();
}

static bool configure(Serial *serial, GError **error) {
  const char *path = serial->port.name;
  if (tcgetattr(serial->fd, &serial->found))
    return fail(error, path, "this is not a serial port");
  if (flock(serial->fd, LOCK_EX | LOCK_NB))
    return fail(error, path, "the port is in use by another program");
  struct termios raw = serial->found;
  cfmakeraw(&raw);
  raw.c_cflag = (raw.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
  raw.c_iflag &= ~(IXOFF | IXANY);
  if (cfsetspeed(&raw, B3000000) || tcsetattr(serial->fd, TCSANOW, &raw))
    return fail(error, path, "cannot set %d baud: %s", BOARD_BAUD, g_strerror(errno));
  tcflush(serial->fd, TCIOFLUSH);
  return true;
}

Port *serial_open(const char *path, GError **error) {
  int fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0) {
    fail(error, path, "cannot open: %s", g_strerror(errno));
    return NULL;
  }
  g_autofree Serial *serial = g_new(Serial, 1);
  *serial = (Serial){.port = {path, serial_write, serial_read, serial_now}, .fd = fd};
  if (configure(serial, error))
    return &g_steal_pointer(&serial)->port;
  close(fd);
  return NULL;
}

void serial_close(Port *port) {
  Serial *serial = (Serial *)port;
  tcsetattr(serial->fd, TCSANOW, &serial->found);
  close(serial->fd);
  g_free(serial);
}
