// The names by which users grant system calls to a compartment.
#pragma once

typedef struct {
  const char *name;
  int calls[7]; // and then 0
} CallGroup;

// The last has no name.
extern const CallGroup call_groups[];
