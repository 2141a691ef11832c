#include "tools/run/options.h"

#include "machines/services/picture.h"
#include <string.h>
#include <time.h>

enum { USUAL_RESTARTS = 10 };

void run_options_clear(RunOptions *options) {
  g_free(options->program);
  g_free(options->report);
  g_free(options->frame);
  g_free(options->mode);
  g_strfreev(options->include_folders);
  g_strfreev(options->definitions);
  g_strfreev(options->operands);
  g_strfreev(options->arguments);
}

static bool parse_seed(RunOptions *options, const char *text) {
  uint64_t seed = time(NULL);
  if (text && !g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &seed, NULL)) {
    command_misused("--seed takes a number from 0 to %u, not '%s'", UINT32_MAX, text);
    return false;
  }
  options->seed = seed;
  return true;
}

static bool parse_stop_after(RunOptions *options, const char *text) {
  if (!text)
    return true;
  g_auto(GStrv) parts = g_strsplit(text, ":", 2);
  if (g_strv_length(parts) == 2 && (options->stop_call = call_named(parts[0])) &&
      g_ascii_string_to_unsigned(parts[1], 10, 1, UINT64_MAX, &options->stop_count, NULL))
    return true;
  g_autoptr(GString) names = g_string_new(NULL);
  for (const CallKind *kind = call_kinds; kind->name; kind++)
    g_string_append_printf(names, " %s", kind->name);
  command_misused("--stop-after takes CALL:N with N from 1, not '%s'. The calls are:%s", text,
                  names->str);
  return false;
}

static bool parse_timeout(RunOptions *options, const char *text) {
  char *end = NULL;
  if (!text || ((options->timeout = g_ascii_strtod(text, &end)) > 0 && !*end))
    return true;
  command_misused("--timeout takes a number of seconds above 0, not '%s'", text);
  return false;
}

bool run_options_check_mode(const char *mode) {
  if (!mode || g_str_equal(mode, "fast") || g_str_equal(mode, "safe"))
    return true;
  command_misused("--mode takes safe or fast, not '%s'", mode);
  return false;
}

static bool check_restarts(const RunOptions *options) {
  if (options->most_restarts < 0)
    command_misused("--restarts takes a number from 0");
  return options->most_restarts >= 0;
}

static bool check_frame(const RunOptions *options) {
  if (!options->frame || picture_knows_format(options->frame))
    return true;
  command_misused("--frame takes a name that ends in .png or .ppm, not '%s'", options->frame);
  return false;
}

// GOption's own treatment of -- depends on the words that follow it, so it never sees them.
static bool parse_words(RunOptions *options, GOptionContext *command, int argc, char **argv) {
  int own = 1;
  while (own < argc && strcmp(argv[own], "--") != 0)
    own++;
  int dashes = own;
  char **words = argv;
  if (!command_parse(command, &own, &words))
    return false;
  // Test runners put the program and its arguments after the same fixed words.
  bool program_follows = own == 1 && dashes + 1 < argc;
  options->program = g_strdup(program_follows ? argv[dashes + 1] : own > 1 ? words[1] : NULL);
  options->arguments = g_strdupv(argv + MIN(dashes + 1 + program_follows, argc));
  options->operands = g_strdupv(words + MIN(own, 2));
  return true;
}

bool run_options_parse(RunOptions *options, GOptionContext *command, int argc, char **argv) {
  g_autofree char *seed = NULL, *stop_after = NULL, *timeout = NULL;
  const GOptionEntry entries[] = {
      {"report", 0, 0, G_OPTION_ARG_FILENAME, &options->report,
       "Write how the program ended, as JSON", "FILE"},
      {"frame", 0, 0, G_OPTION_ARG_FILENAME, &options->frame,
       "Save the last picture, as .png or .ppm", "FILE"},
      {"headless", 0, 0, G_OPTION_ARG_NONE, &options->headless,
       "No window and no keys; sleeps return at once", NULL},
      {"stats", 0, 0, G_OPTION_ARG_NONE, &options->stats,
       "Say on standard error how the program ended, and after how many cycles", NULL},
      {"seed", 0, 0, G_OPTION_ARG_STRING, &seed, "Seed the random numbers (default: the clock)",
       "N"},
      {"stop-after", 0, 0, G_OPTION_ARG_STRING, &stop_after,
       "Stop on entering the Nth such system call, as in sleep:100", "CALL:N"},
      {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout, "Stop a program that runs on", "SECONDS"},
      {"restarts", 0, 0, G_OPTION_ARG_INT, &options->most_restarts,
       "Restart a program after a trap or the watchdog so often at most (default 10)", "N"},
      {"mode", 0, 0, G_OPTION_ARG_STRING, &options->mode, "Check widths (the default) or not",
       "safe|fast"},
      {"debug", 0, 0, G_OPTION_ARG_NONE, &options->debug, "Start the debugger", NULL},
      {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->include_folders,
       "Search this folder for included files", "FOLDER"},
      {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->definitions, "Define a macro",
       "NAME[=VALUE]"},
      {0},
  };
  options->most_restarts = USUAL_RESTARTS;
  g_option_context_add_main_entries(command, entries, NULL);
  return parse_words(options, command, argc, argv) && parse_seed(options, seed) &&
         parse_stop_after(options, stop_after) && parse_timeout(options, timeout) &&
         run_options_check_mode(options->mode) && check_frame(options) && check_restarts(options);
}
