// A program of raw words, linked with every gate of the runtime and run under the monitor. A real
// program ends at its first trap; this one goes on with the next word, so it gets many more tries.
#pragma once

#include "back/native/word.h"
#include "machines/services/call.h"
#include "target/runtime/layout.h"
#include "tests/hostile/monitor.h"
#include <signal.h>

enum { ARG0 = FIRST_TEMPORARY, ARG1, ARG2 };
enum { SITE = ROW(OSE_BANK_KERNEL, SITE_REGISTER), SPARE, TABLE, STACK };

// The words of the table, from the two that stand before it
enum { WIDE_DIGITS = -2, FLOAT_REGISTERS, DATA_OF_WORDS, DATA_OF_BYTES, DEVICE_OF_LEDS };
enum { WORDS_IN_DATA = 16 };

typedef struct {
  uint32_t seed;
  GRand *random;
  Program *program;
  Rom *rom;
  Observations seen;
  Outcome outcome;
} Attack;

Attack *attack_new(uint32_t seed);
Attack *attack_new_in_image(uint32_t seed, const char *path); // with that program's own runtime
void attack_free(Attack *attack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attack, attack_free)

// Those that FIRST_SEED and SEEDS choose.
typedef struct {
  uint32_t next, end;
} Seeds;
Seeds attack_seeds(uint32_t usual_count);
void attack_each_seed(uint32_t usual_count, void (*test)(Attack *));

int attack_here(const Attack *attack);
int attack_between(Attack *attack, int low, int high);

#define EMIT(attack, ...) attack_emit(attack, (Native){.op = __VA_ARGS__})
void attack_emit(Attack *attack, Native word);
int attack_emit_jump(Attack *a); // returns its address, for attack_land_here
void attack_land_here(Attack *a, int jump);
void attack_constant(Attack *attack, int row, int32_t value);
void attack_gate(Attack *attack, const char *name);
const char *attack_any_gate(Attack *attack);
const char *attack_gate_name(const Attack *attack, int number);

// Replaces the word at one of the runtime's labels.
void attack_patch(Attack *attack, const char *label, Native word);
int attack_symbol(const Attack *attack, const char *label);

// Shows the watcher each word that retires. Says whether the host has heard the run's ending.
typedef void Watcher(void *context, const Retirement *word);
bool attack_watch(Attack *attack, Watcher *watcher, void *context,
                  const volatile sig_atomic_t *is_over);

// Runs until the program ends, the monitor finds something, or so many cycles have passed.
void attack_run(Attack *attack, uint64_t cycles);
