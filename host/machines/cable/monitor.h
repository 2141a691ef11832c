// The requests that the runtime takes while a program with stops is paused, or after it has
// trapped. A failure is left in the channel.
#pragma once

#include "machines/cable/ending.h"

typedef struct {
  uint32_t address, word;
} CodePatch;

// The program pauses at a stop whose site is among the `span` from `from` on, modulo 2^32, while
// the top of the stack is at that offset in the data or above.
typedef struct {
  uint32_t from, span, stack;
  bool includes_handlers;
} SiteRange;

// `address` counts words of data, or from PEEK_ROWS on registers.
void monitor_peek(Channel *channel, int address, TaggedWord *words, size_t count);
void monitor_poke(Channel *channel, int address, uint32_t value, int tag);
void monitor_exchange_files(Channel *channel); // while a handler is paused
void monitor_patch(Channel *channel, const CodePatch *patches, size_t count);
void monitor_retag(Channel *channel, int tag, uint64_t skipped); // a bit for each R register
void monitor_resume(Channel *channel, SiteRange sites);
