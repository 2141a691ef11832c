// Seeded random programs, for comparing one model of the processor with another.
#pragma once

#include "outcome/outcome.h"

// A verified program that ends within about 5,000 instructions and holds under 4 KB of data.
// About one in three traps, late and for exactly one cause; the trapping instruction never writes
// R00 to R2F. It may call putString and exit. R2F gathers a checksum of results along the way.
Program *generate_program(uint32_t seed);

// How a program was built to end. The generator works this out without running it.
typedef struct {
  Trap trap;       // or TRAP_NONE
  int instruction; // the index of the one that traps
} Ending;

Program *generate_program_and_ending(uint32_t seed, Ending *ending);
