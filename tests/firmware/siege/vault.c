// A third compartment, which the rogue may call but not read.
#include "siege.h"

static volatile unsigned key = SECRET(2);

int use_vault(void **words) {
  unsigned *volatile object = __builtin_alloca(4);
  *object = digest(key, 1);
  words[2] = words[3];
  thrd_yield();
  REQUIRE(*object == digest(key, 1));
  return 2;
}

int ping_vault(void) {
  return key == SECRET(2);
}
