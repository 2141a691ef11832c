// A serial port, or a pseudo-terminal that stands in for one.
#pragma once

#include "link/port.h"

enum { BOARD_BAUD = 3000000 };

Port *serial_open(const char *path, GError **error);
void serial_close(Port *port);
