// The core's side of a comparison with the vm, on the bench.
#pragma once

#include "tests/random/compare.h"

bool run_on_bench(const Comparison *comparison, const Program *program, const Rom *rom,
                  Services *services, Outcome *outcome, Tally *tally, GError **error);
