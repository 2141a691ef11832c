#include "traps.h"

#include "encoding.h"
#include <string.h>

#define NAME_OF_TRAP(name) #name "\0"
#define NUMBER_OF_TRAP(name) OSE_TRAP_##name,

// The names are one string, since each object takes a descriptor.
const char *__trap_name(int number) {
  static const char numbers[] = {TRAPS(NUMBER_OF_TRAP)};
  const char *name = TRAPS(NAME_OF_TRAP);
  for (size_t i = 0; i < sizeof numbers; i++, name += strlen(name) + 1)
    if (numbers[i] == number)
      return name;
  return NULL;
}
