// A simulated board behind a pseudo-terminal, whose bytes go through the UART's pins.
#pragma once

#include "sim/machine.h"

// Makes `link` a symbolic link to the board's serial port, and serves until a signal ends it.
bool board_serve(const char *link, const RtlOptions *options, GError **error);
