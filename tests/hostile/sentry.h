// Watches one compartment, the rogue, in tests/firmware/siege. Whenever the kernel lets that run,
// the sentry searches all that it could reach, whether or not it looks: every register, `high`, the
// divider, its window of the stack, and each object that those lead to. There must be
//
// - nothing that was computed from a secret;
// - no pointer that the kernel or another compartment had first, unless it is one of the gifts;
// - no object that overlaps one of theirs.
#pragma once

#include "tests/hostile/finding.h"
#include "tests/hostile/shadow.h"

typedef struct {
  int compartment;
  int first_raw_word; // from here on, the code is the rogue's, whoever the kernel says is running
  uint32_t gifts;     // the address of that array
} Suspect;

typedef struct {
  Finding finding;
  uint64_t cycles, searches, raw_words;
  uint64_t interrupts, interrupts_in_rogue; // the latter includes its gates
  uint64_t entries[OSE_GATES];              // by the rogue
} Watch;

typedef struct Sentry Sentry;

Sentry *sentry_new(const Rom *rom, Suspect suspect, Watch *watch);
void sentry_retire(Sentry *sentry, const Retirement *word);
