// What holds for the whole program, and decides how each part of it is compiled.
#pragma once

#include <stdbool.h>

typedef struct {
  bool for_size;
  bool is_frugal; // spends no spare memory on speed
  bool has_handlers, has_threads, has_compartments;
  bool recovers; // from traps
} Traits;

static inline bool goes_on_after_traps(Traits traits) {
  return traits.recovers || traits.has_compartments;
}
