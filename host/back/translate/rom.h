// All that the core must be loaded with for a program.
#pragma once

#include "back/native/row_set.h"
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

// An object of C that is kept in the flash.
typedef struct {
  uint32_t start;       // the pointer to it
  uint32_t size, place; // in `flash`
} Constant;

// Only `origins` shows the second, for words that lead from one page to another.
enum { NO_INSTRUCTION = -1, PAGE_FILLER = -2 };

typedef struct Rom {
  GArray *code;      // uint32_t, from address LOADER_WORDS: the gates, the runtime, the program
  GArray *origins;   // int: for each word, the instruction that it is part of, or NO_INSTRUCTION
  GByteArray *data;  // from DATA_BASE, in whole words; the rest of memory is zero
  GByteArray *flash; // what the program reads from there, in whole lines
  GByteArray *flash_marks; // a bit for each of those words that is a pointer
  GHashTable *constants;   // Constant, by each of its names
  size_t constant_bytes;
  GArray *pointers;    // uint32_t: the offsets of the data words that are pointers
  GArray *descriptors; // Descriptor
  GArray *pushes;      // Push
  GArray *safe_only;   // int: with stops, the start and end of each run that fast mode drops
  uint64_t floats;     // a bit for each F register that the program names
  int support_start;   // the words below this address are privileged
  int program_start;
  int code_start;   // of the instructions' words: that, or with pages CODE_WORDS
  int paged_words;  // at the end of `code`, which do not go into the code memory
  uint16_t *frames; // NULL, or the page in each frame, as the host last heard
  int miss_starts, far_miss_starts, page_is_loaded;         // words of the pager's
  int object_misses, constant_misses;                       // and where other misses start
  int start, resume_stopped, raise;                         // the runtime's entries
  int handler_ends, thread_made, thread_runs, threads_rest; // what a profile watches, or 0
  int copies_start, copies_length;                          // the reordered copies of loops
  int *label_address;             // in code or data; 0 for data that nothing names
  int await_input, input_moved;   // words that the simulator watches; see serial.s
  bool reads_input, relays_input; // see relay.s
  int *label_slot;                // of data, in its table; else -1
  GHashTable *symbols;            // of the runtime, as a NativeCode's,
  GPtrArray *gates;               // and its gates
  bool has_contexts, threads_keep_tags;
  RowSet thread_rows; // that a preempted thread keeps
  uint64_t borrowed;  // a bit for each R register that the translator has taken for itself
  uint64_t saved;     // and for each that the support library moves to the X bank while it runs
} Rom;

void rom_free(Rom *rom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rom, rom_free)

// Where `code` has the word that a far pointer, or an address in a frame, stands for.
uint32_t rom_linear_address(const Rom *rom, uint32_t address);

// The instruction that the word at any address is part of, or NO_INSTRUCTION.
int rom_origin(const Rom *rom, uint32_t address);

// The one that a pointer names, or NULL.
const Constant *rom_constant(const Rom *rom, uint32_t pointer);

// Where a pointer leads, as `label_address` has it: for a constant in the flash, all of its bits.
uint32_t rom_data_address(const Rom *rom, uint32_t pointer);

// What the program starts with for a pointer's name; a constant has no bounds.
Descriptor rom_descriptor(const Rom *rom, uint32_t pointer);
