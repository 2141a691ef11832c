// Runs random programs on the vm and on the core, which must end them in the same way.
#pragma once

#include "back/translate/translate.h"
#include "machines/services/services.h"

typedef enum { KIND_BYTECODE, KIND_WORDS, KIND_WIDE, KIND_LOOPS, KIND_COUNT } ProgramKind;

typedef struct {
  uint64_t programs, instructions, traps;
  uint64_t reordered; // programs with a reordered loop
  uint64_t interrupts, sweeps;
} Tally;

typedef struct Comparison {
  ProgramKind kind;
  bool is_fast;
  uint32_t seed; // of the program, and of what the core holds at power-on
  bool (*run_on_core)(const struct Comparison *, const Program *, const Rom *, Services *,
                      Outcome *, Tally *, GError **);
  bool lacks_tags;   // the core
  bool is_squeezed;  // by OSECPU_SQUEEZE
  bool has_handlers; // which the core may run at any cycle, and the vm never runs
} Comparison;

// NULL if the two agree. Otherwise the seed, a shrunk program, and how each ends that.
char *compare_with_vm(const Comparison *comparison, Tally *tally);
