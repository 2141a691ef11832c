// Sets the bench up from a command line.
#pragma once

#include "base/error.h"
#include "machines/bench/panel.h"

// A zeroed one asks for nothing.
typedef struct {
  char **inputs, **parts;
  char *flash_file, *flash_speedup, *power_cut, *pin_waves;
} BenchOptions;

void bench_add_options(GOptionContext *command, BenchOptions *options);
void bench_options_clear(BenchOptions *options);

// False if any option is of the wrong form. The error's cause is the whole message.
bool bench_check_usage(const BenchOptions *options, GError **error);

// Parses and checks words that hold nothing else. They end with NULL, or are NULL.
bool bench_parse(const char *const *words, BenchOptions *options, GError **error);

// As check_outputs(), with the files that the bench reads and writes. `options` may be NULL.
bool bench_check_outputs(const BenchOptions *options, const char *const *outputs, size_t count,
                         GPtrArray *inputs, GError **error);

// Opens the files and attaches the parts. The options, if any, must have passed the checks above.
bool bench_set_up(const BenchOptions *options, Panel *panel, GError **error);
