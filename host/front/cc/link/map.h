// What a program takes of the core's code, data and objects, and what each file and name takes.
#pragma once

#include "front/cc/link/compartment.h"

typedef struct {
  const Listing *listing;
  const GPtrArray *compartments;
} Compilation;

// `program` is NULL if the compilation was too large to make one. There are no totals then, and
// code is counted in instructions.
void map_append(GString *out, const Compilation *compilation, const Program *program);

void map_append_totals(GString *out, const Program *program);
