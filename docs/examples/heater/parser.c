// This parser has three planted faults. Do not copy it.
#include "parser.h"

#include <stdlib.h>
#include <string.h>

static unsigned lines;

struct command parse(const char *line) {
  char verb[8], *rest = strdup(line); // fault: the copy is never freed
  lines++;
  while (*rest == '#') // fault: a comment is never skipped
    ;
  size_t length = strcspn(rest, " ");
  memcpy(verb, rest, length); // fault: a long verb overflows
  verb[length] = '\0';
  if (!strcmp(verb, "status"))
    return (struct command){.kind = STATUS, .lines = lines};
  if (strcmp(verb, "set") != 0)
    return (struct command){.kind = UNKNOWN};
  struct command command = {.kind = SET};
  command.power = strtoul(rest + length, &rest, 10);
  command.serial = strtoul(rest, &rest, 10);
  command.tag = strtoul(rest, &rest, 16);
  return command;
}
