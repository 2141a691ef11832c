// A stream of bytes to and from a board, real or simulated.
#pragma once

#include "base/error.h"
#include <stdint.h>
#include <sys/types.h>

typedef struct Port Port;
struct Port {
  const char *name;
  bool (*write)(Port *, const uint8_t *bytes, size_t size, GError **);

  // Returns how many bytes came, 0 if none did in the time given or a signal came, or -1.
  ssize_t (*read)(Port *, uint8_t *bytes, size_t room, int milliseconds, GError **);

  // The board's own time, in microseconds, which time-outs are measured in.
  int64_t (*now)(Port *);
};
