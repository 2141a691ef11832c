// A serial port that other programs open through a symbolic link.
#pragma once

#include "base/error.h"

// The port's other end is kept open too, so that our own outlives each program that uses it.
typedef struct {
  char *link;        // NULL unless it is open
  int master, slave; // the first never blocks
} PseudoTerminal;

// An old symbolic link is replaced, and nothing else is.
bool pseudo_terminal_open(PseudoTerminal *pty, const char *link, int baud, GError **error);
void pseudo_terminal_close(PseudoTerminal *pty);

// Whether the program at the other end has set that rate.
bool pseudo_terminal_is_at(const PseudoTerminal *pty, int baud);
