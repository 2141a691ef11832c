// Follows every word that the core retires, and checks what the proofs leave to the runtime:
//
// - The program never gets the runtime's pointer to all memory, nor the stack's outside its bases.
// - No descriptor takes a generation that some pointer, in any register or word, still has.
// - The objects that the program holds lie apart from each other, the stack and the runtime's data.
// - A new object holds nothing of an old one, and the runtime's own stores leave objects alone.
// - A shared descriptor holds nothing but what a shelf says.
//
// It knows the hardware and the map of memory, but nothing of how the allocator works.
#pragma once

#include "back/native/field.h"
#include "back/translate/translate.h"
#include "sim/simulator.h"
#include "tests/hostile/finding.h"

typedef struct {
  Finding finding;
  uint64_t cycles, objects;   // since the program started
  uint64_t revivals;          // of descriptors, at an earlier generation
  uint64_t fills;             // of shared descriptors
  uint64_t stale_generations; // a bit, modulo 64, for each that a dead pointer had when the runtime
                              // cleared it
  uint64_t entries[OSE_GATES];
} Observations;

typedef struct Monitor Monitor;

Monitor *monitor_new(const Rom *rom, Observations *observations);
void monitor_retire(Monitor *monitor, const Retirement *word);
