// One part of `make differential`. It prints its programs, instructions, traps, interrupts, sweeps
// and seconds.
#include "tests/core/compared.h"
#include "tests/core/lockstep.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  const char *name;
  uint32_t seeds;
  Comparison comparison;
} RunPart;

static const RunPart parts[] = {
    {"bytecode", 60000, {.kind = KIND_BYTECODE}},
    {"words", 30000, {.kind = KIND_WORDS}},
    {"wide", 4000, {.kind = KIND_WIDE}},
    {"loops", 5000, {.kind = KIND_LOOPS}},
    {"fast", 5000, {KIND_BYTECODE, .is_fast = true}},
    {"untagged-bytecode", 10000, {KIND_BYTECODE, .is_fast = true, .lacks_tags = true}},
    {"untagged-words", 5000, {KIND_WORDS, .is_fast = true, .lacks_tags = true}},
    {"interrupted-bytecode", 2000, {KIND_BYTECODE, .has_handlers = true}},
    {"interrupted-words", 2000, {KIND_WORDS, .has_handlers = true}},
    {"interrupted-wide", 500, {KIND_WIDE, .has_handlers = true}},
    {"native", 20000, {.lacks_tags = false}},
    {"untagged-native", 4000, {.lacks_tags = true}},
};

static char *run_part(const RunPart *part, uint32_t first, uint32_t seeds, Tally *tally) {
  static WordTally words;
  Comparison comparison = part->comparison;
  comparison.run_on_core = run_on_bench;
  bool is_native = g_str_has_suffix(part->name, "native");
  char *report = NULL;
  for (comparison.seed = first; !report && comparison.seed - first < seeds; comparison.seed++)
    report = is_native ? compare_with_model(!comparison.lacks_tags, comparison.seed, &words)
                       : compare_with_vm(&comparison, tally);
  tally->programs += words.programs;
  tally->instructions += words.words;
  for (size_t trap = 1; trap < G_N_ELEMENTS(words.traps); trap++)
    tally->traps += words.traps[trap];
  for (Deed deed = 0; deed < DEEDS; deed++)
    tally->interrupts += words.interrupted[deed];
  return report;
}

// The programs print, so the result goes to the standard error.
int main(int count, char **arguments) {
  const RunPart *part = parts;
  while (part < parts + G_N_ELEMENTS(parts) && g_strcmp0(part->name, arguments[1]))
    part++;
  if (count != 4 || part == parts + G_N_ELEMENTS(parts)) {
    fprintf(stderr, "usage: differential PART FIRST_SEED PERCENT\n");
    return 2;
  }
  Tally tally = {0};
  g_autofree char *report = run_part(part, strtoul(arguments[2], NULL, 10),
                                     part->seeds * strtoul(arguments[3], NULL, 10) / 100, &tally);
  if (report) {
    fprintf(stderr, "%s: %s\n", part->name, report);
    return 1;
  }
  fprintf(stderr,
          "%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
          " %" G_GUINT64_FORMAT " %.0f\n",
          part->name, tally.programs, tally.instructions, tally.traps, tally.interrupts,
          tally.sweeps, (double)clock() / CLOCKS_PER_SEC);
  return 0;
}
