// A board on a serial port as a Machine.
#pragma once

#include "tools/run/machine.h"

typedef struct {
  Machine machine;  // first, so that a Machine * is a BoardMachine *
  const char *port; // NULL to find it
  int baud;         // 0 to find it
} BoardMachine;

BoardMachine board_machine(const char *port, int baud);

// Its run is one that has already happened: it asks how the stored program trapped.
BoardMachine board_that_stood_alone(const char *port);
