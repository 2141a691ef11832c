// All that the core must be loaded with for a program.
#pragma once

#include "program/program.h"

// The two operands of SET_DESCRIPTOR.
typedef struct {
  uint32_t attributes, bounds;
} Descriptor;

// A place where the program puts an entry on the stack. The first word is its kind. In a frame the
// saved registers follow, by number and P before R, and then a byte for each tag.
typedef struct {
  int instruction, kind, bytes;
  bool is_frame;
  uint64_t integers, pointers, with_tags; // a bit for each register
  int floats;       // it has the F registers below this one, of those that the program names
  int narrow_bytes; // any wide integers follow these
} Push;

enum { NO_INSTRUCTION = -1 };

typedef struct Rom {
  GArray *code;        // uint32_t, from address LOADER_WORDS: the gates, the runtime, the program
  GArray *origins;     // int: for each word, the instruction that it is part of, or NO_INSTRUCTION
  GByteArray *data;    // from DATA_BASE, in whole words; the rest of memory is zero
  GArray *pointers;    // uint32_t: the offsets of the data words that are pointers
  GArray *descriptors; // Descriptor
  GArray *pushes;      // Push
  GArray *safe_only;   // int: with stops, the start and end of each run that fast mode drops
  uint64_t floats;     // a bit for each F register that the program names
  int support_start;   // the words below this address are privileged
  int program_start;
  int start, resume_stopped, raise;                         // the runtime's entries
  int handler_ends, thread_made, thread_runs, threads_rest; // what a profile watches, or 0
  int copies_start, copies_length;                          // the reordered copies of loops
  int *label_address;             // in code or data; 0 for data that nothing names
  int await_input, input_moved;   // words that the simulator watches; see serial.s
  bool reads_input, relays_input; // see relay.s
  int *label_slot; // of data, in its table; else -1
  bool has_contexts;
  uint64_t borrowed; // a bit for each R register that the translator has taken for itself
  uint64_t saved;    // and for each that the support library moves to the X bank while it runs
} Rom;

void rom_free(Rom *rom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rom, rom_free)

// The instruction that the word at any address is part of, or NO_INSTRUCTION.
int rom_origin(const Rom *rom, uint32_t address);
