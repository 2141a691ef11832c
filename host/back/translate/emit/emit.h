// Adds native words to a translation.
#pragma once

#include "back/translate/translator.h"

void gen(Translator *t, Native word);
#define GEN(t, ...) gen(t, (Native){.op = __VA_ARGS__})
void gen_constant(Translator *t, int dest, int32_t value, int bit);
void gen_move(Translator *t, int dest, int source);
Mark new_mark(Translator *t);
void place_mark(Translator *t, Mark mark);

// The index in t->words of a mark's word.
static inline int index_of_mark(const Translator *t, Mark mark) {
  return g_array_index(t->marks, int, mark);
}

// Only once the runtime is linked.
static inline int address_of_mark(const Translator *t, Mark mark) {
  return t->rom->code_start + index_of_mark(t, mark);
}

// Calls an entry of one of the runtime's modules, which may spoil the temporaries. Those of the
// kernel are named gate_NAME.
void gen_runtime_call(Translator *t, const char *module, const char *entry);
void gen_gate(Translator *t, const char *module, const char *name);

// Its number in t->entries. Every entry must have one before the runtime is linked.
int runtime_entry(Translator *t, const char *module, const char *entry);

// Raises an OSE_TRAP_*.
void gen_trap(Translator *t, int trap);
