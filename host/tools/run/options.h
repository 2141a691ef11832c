// The command line that osecpu-sim and osecpu-load share.
#pragma once

#include "base/command.h"
#include "machines/bench/setup.h"
#include "machines/services/services.h"

typedef struct {
  char *program; // the first operand
  char *report, *frame, *mode;
  const char *trace, *waves, *profile; // the tool's own outputs, which it sets and owns
  struct FrontEnd *front_end;          // in the place of the terminal and the prompt; or NULL
  const BenchOptions *bench;           // the tool's too, or NULL
  char **include_folders, **definitions;
  char **operands;  // those after the program and before --; never NULL
  char **arguments; // the words after --; never NULL
  gboolean headless, stats, debug;
  uint32_t seed;
  const CallKind *stop_call;
  uint64_t stop_count;
  int most_restarts;
  double timeout;
} RunOptions;

void run_options_clear(RunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

// Adds the shared options to `command` and parses the command line into zeroed `options`, whose
// `program` stays NULL if there is no operand. On bad usage it prints the cause and returns false.
bool run_options_parse(RunOptions *options, GOptionContext *command, int argc, char **argv);

// Prints a usage error and returns false unless `mode` is NULL or a value of --mode.
bool run_options_check_mode(const char *mode);
