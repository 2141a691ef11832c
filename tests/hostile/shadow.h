// A copy of the core's state, kept from the words that it retires, in both register files. Beside
// each value it notes whether that was computed from a secret.
#pragma once

#include "back/native/word.h"
#include "back/translate/translate.h"
#include "sim/simulator.h"
#include "target/runtime/layout.h"

enum { SHADOW_WORDS = DATA_BYTES / 4, ALL_BYTES = 0xF };

typedef struct {
  uint32_t value;
  bool is_pointer;
  uint8_t secret_bytes; // a bit for each
} Shade;

typedef struct {
  uint32_t name, base, end; // a name is the generation and the descriptor, as in a pointer
} Extent;

typedef struct {
  Native code[CODE_WORDS];
  Shade rows[2][256], memory[SHADOW_WORDS];
  Extent descriptors[DESCRIPTOR_COUNT];
  bool is_high_secret, is_divider_secret;
  bool is_privileged, is_in_second_file;
} Shadow;

void shadow_decode(Native code[CODE_WORDS], const Rom *rom); // with the loader

// For each word, call the first and then the second. In between, the state is what the word saw.
// The first says whether the word begins an interrupt.
bool shadow_begin_word(Shadow *shadow, const Retirement *word);
void shadow_end_word(Shadow *shadow, const Retirement *word);

// A register, as the running word names it.
Shade shadow_operand(const Shadow *shadow, int row);

static inline uint32_t shadow_name(uint32_t pointer) {
  return pointer >> FIELD_LOW(OSE_PTR_DESCRIPTOR);
}

static inline int shadow_index(uint32_t address) {
  return (int)((address - DATA_BASE) / 4 % SHADOW_WORDS);
}
