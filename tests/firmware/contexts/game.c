#include "game.h"
#include <osecpu.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned state;

unsigned roll(unsigned sides) {
  state = state * 1664525 + 1013904223;
  return (state >> 16) % sides;
}

void note(const char *what, int value) {
  printf("%s %d\n", what, value);
}

static void begin(void *bytes) {
  play_main(bytes, 16, 0);
}

int main(int count, char **arguments) {
  static char bytes[16];
  state = atoi(arguments[count - 2]);
  for (int rounds = atoi(arguments[count - 1]); rounds; rounds--)
    note("round", ose_try(begin, bytes, NULL));
}
