// There is no shell, and the only variables are those that the program sets.
#include "threads/guard.h"
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct Variable {
  struct Variable *next;
  char name[]; // the value follows it
} Variable;

static Guard guard;
static Variable *first;

int system(const char *command) {
  return command ? -1 : 0;
}

char *getenv(const char *name) {
  GUARD(&guard);
  for (Variable *variable = first; variable; variable = variable->next)
    if (!strcmp(variable->name, name))
      return variable->name + strlen(name) + 1;
  return NULL;
}

static bool is_name(const char *name) {
  if (name && *name && !strchr(name, '='))
    return true;
  errno = EINVAL;
  return false;
}

static void forget(Variable **link, const char *name) {
  while (*link && strcmp((*link)->name, name) != 0)
    link = &(*link)->next;
  Variable *found = *link;
  if (found)
    *link = found->next;
  free(found);
}

int unsetenv(const char *name) {
  GUARD(&guard);
  return is_name(name) ? forget(&first, name), 0 : -1;
}

int setenv(const char *name, const char *value, int replaces) {
  GUARD(&guard);
  if (!is_name(name))
    return -1;
  if (!replaces && getenv(name))
    return 0;
  Variable *variable = malloc(sizeof *variable + strlen(name) + strlen(value) + 2);
  if (!variable)
    return -1;
  strcpy(strcpy(variable->name, name) + strlen(name) + 1, value);
  variable->next = first;
  first = variable;
  forget(&variable->next, name);
  return 0;
}
