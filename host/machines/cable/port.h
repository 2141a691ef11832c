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

  // A port may leave the rest as 0.
  int baud;
  bool insists_on_baud; // a board that answers at another rate is an error
  bool may_run_again;   // nobody minds if a program is run a second time, to place a trap
  bool (*set_baud)(Port *, int baud); // false if the port has no such rate

  // A simulator's short cut for what programmer.h does.
  void (*put_flash)(Port *, uint32_t address, const uint8_t *bytes, size_t size);

  // Follows a program's upload. However that ends, the last call has `done` equal to `total`.
  void (*on_progress)(Port *, unsigned done, unsigned total);
};
