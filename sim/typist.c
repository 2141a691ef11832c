#include "sim/typist.h"

#include <unistd.h>

Typist typist_new(Services *services) {
  Typist typist = {.services = services};
  typist.has_terminal =
      tcgetpgrp(STDIN_FILENO) == getpgrp() && !tcgetattr(STDIN_FILENO, &typist.before);
  struct termios raw = typist.before;
  raw.c_iflag &= ~(tcflag_t)(ICRNL | IXON);
  raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  raw.c_cc[VMIN] = 1;
  if (typist.has_terminal)
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  return typist;
}

void typist_clear(Typist *typist) {
  if (typist->has_terminal)
    tcsetattr(STDIN_FILENO, TCSANOW, &typist->before);
}

int typist_next(Typist *typist) {
  if (typist->next >= typist->count && !typist->has_ended) {
    typist->count = services_read_input(typist->services, typist->bytes, sizeof typist->bytes);
    typist->next = 0;
    typist->has_ended = !typist->count;
  }
  return typist->next < typist->count ? typist->bytes[typist->next++] : -1;
}
