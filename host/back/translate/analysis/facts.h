// What can be known about a whole program before it is translated.
#pragma once

#include "program/effects.h"

typedef struct {
  uint8_t least_tag[REGISTER_COUNT];                          // that each R register can ever have
  uint64_t integers_written, pointers_written, pointers_read; // a bit for each register
  uint64_t integers_named, floats_named, floats_read;
  bool has_words; // word instructions
  bool has_handlers, has_locals;
  bool takes_input;   // with the service
  bool reads_input;   // as far as the numbers of its system calls can be seen
  uint64_t services;  // a bit for each that it asks for
  bool has_contexts;  // any of what follows, or a TRY
  bool has_entries;   // its functions are those
  bool has_owners;    // the kernel knows whose each object is
  bool has_scheduler; // for threads, or for limits of cycles
  bool limits_cycles;
  bool has_other_code; // than the compiler's, which may leave narrow values in registers
  int handlers_compartment;
  bool *is_in_loop;    // for each instruction
  int *next_jump_back; // likewise: the index of the first from there on, or the length
  uint8_t *live;       // for each instruction and the end: LIVE_* as it begins
} Facts;

enum { LIVE_R3F = 1, LIVE_P3F = 2 };

// Whether the compiler could have written it.
bool is_word_code(const Instruction *in);

Facts facts_gather(const Program *program);
void facts_clear(Facts *facts);
