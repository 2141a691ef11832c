// A handler may call the very library functions that it interrupts.
#include <assert.h>
#include <errno.h>
#include <osecpu_board.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static volatile int calls;

static void convert(double value, const char *wanted, time_t day) {
  char text[24];
  snprintf(text, sizeof text, "%.4f,%d", value, gmtime(&(time_t){day * 86400})->tm_mday);
  assert(!strcmp(text, wanted));
  assert(strtod(strtok(text, ","), NULL) == value && atoi(strtok(NULL, ",")) == day + 1);
}

static void interrupt(void) {
  convert(-0.0625, "-0.0625,3", 2);
  errno = EDOM;
  calls++;
}

int main(void) {
  ose_every(311, interrupt);
  while (calls < 40)
    convert(98765.4375, "98765.4375,21", 20);
  assert(!errno);
}
