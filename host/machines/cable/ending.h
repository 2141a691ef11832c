// The message that ends a run.
#pragma once

#include "back/translate/translate.h"
#include "machines/cable/channel.h"
#include "machines/outcome/outcome.h"

// A register or a word of memory. `pointer` is unset unless the tag says that it is one.
typedef struct {
  int tag;
  uint32_t value;
  PointerState pointer;
} TaggedWord;

typedef struct {
  int kind; // ENDING_*
  Trap trap;
  uint32_t site; // the address after the word that it ended at
  uint32_t stack[MOST_REPORTED_STACK / 4];
  size_t stack_words;
  TaggedWord rows[UINT8_MAX + 1]; // those that it reports, as the program numbers them

  // In bytes of data. With stops, the stack is left to the debugger.
  uint32_t stack_top, highest_top; // now, and at any stop since the last pause
} Ending;

// Reads what follows MESSAGE_END, and fills in the outcome's cycles and registers.
Ending ending_read(Channel *channel, const Program *program, const Rom *rom, Outcome *outcome);

// Fills in the outcome's narrow registers from rows that were read in another way.
void ending_take_rows(const Ending *ending, Outcome *outcome);

TaggedWord tagged_word_read(Channel *channel);

// Adds what only the translator knows of a pointer to a constant in the flash.
TaggedWord tagged_word_complete(const Rom *rom, TaggedWord word);

// Takes the two words of its descriptor.
PointerState described_pointer(uint32_t pointer, uint32_t attributes, uint32_t bounds);
