// Types the simulator's standard input into a board that stands alone.
#pragma once

#include "machines/services/services.h"
#include <termios.h>

typedef struct {
  Services *services;
  struct termios before;
  bool has_terminal, has_ended;
  uint8_t bytes[256];
  int next, count;
} Typist;

// From here on, a terminal at standard input leaves the echo and the editing to the board.
Typist typist_new(Services *services);
void typist_clear(Typist *typist);

// The next byte, or -1 if there is none now.
int typist_next(Typist *typist);
