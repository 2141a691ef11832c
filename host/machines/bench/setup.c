#include "machines/bench/setup.h"

#include "base/draft.h"
#include "machines/bench/catalogue.h"
#include "machines/bench/flash_file.h"
#include "machines/bench/pin_waves.h"
#include "machines/bench/values.h"
#include <string.h>

enum { MOST_SPEEDUP = 1000 * 1000 };

void bench_add_options(GOptionContext *command, BenchOptions *options) {
  const GOptionEntry entries[] = {
      {"input", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->inputs,
       "Set buttons, pmod0, pmod1 or pinN at a time, as in buttons=1@2.5", "NAME=VALUE[@TIME]"},
      {"part", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->parts,
       "Attach " PART_KINDS " to the pins, as in terminal:tx=0,rx=1", "KIND:SETTINGS"},
      {"pin-waves", 0, 0, G_OPTION_ARG_FILENAME, &options->pin_waves,
       "Write the pins alone as VCD, as a logic analyser would", "FILE"},
      {"flash-file", 0, 0, G_OPTION_ARG_FILENAME, &options->flash_file,
       "Keep the board's flash in this file, from run to run", "FILE"},
      {"flash-speedup", 0, 0, G_OPTION_ARG_STRING, &options->flash_speedup,
       "Have the board's flash program and erase N times as fast", "N"},
      {"cut-power", 0, 0, G_OPTION_ARG_STRING, &options->power_cut,
       "Cut the power after so many " TIME_FORMS, "TIME"},
      {0},
  };
  g_option_context_add_main_entries(command, entries, NULL);
}

void bench_options_clear(BenchOptions *options) {
  g_strfreev(options->inputs);
  g_strfreev(options->parts);
  g_free(options->flash_file);
  g_free(options->flash_speedup);
  g_free(options->power_cut);
  g_free(options->pin_waves);
}

// The inputs that a name stands for, with the buttons above the pins; or 0.
static uint32_t inputs_named(const char *name) {
  uint64_t pin;
  if (g_str_has_prefix(name, "pin") && parse_number(name + strlen("pin"), PIN_COUNT - 1, &pin))
    return 1 << pin;
  return g_str_equal(name, "pmod0")     ? 0x00FF
         : g_str_equal(name, "pmod1")   ? 0xFF00
         : g_str_equal(name, "buttons") ? 0xF << PIN_COUNT
                                        : 0;
}

static bool parse_stimulus(const char *text, Stimulus *stimulus) {
  g_auto(GStrv) timed = g_strsplit(text, "@", 2);
  g_auto(GStrv) sides = g_strsplit(*text ? timed[0] : "", "=", 2);
  uint32_t chosen = g_strv_length(sides) == 2 ? inputs_named(sides[0]) : 0;
  uint64_t value, delay = 0;
  if (!chosen || !parse_number(sides[1], chosen >> __builtin_ctz(chosen), &value) ||
      (timed[1] && !parse_time(timed[1], &delay)))
    return false;
  value <<= __builtin_ctz(chosen);
  *stimulus = (Stimulus){delay, {chosen >> PIN_COUNT, chosen}, {value >> PIN_COUNT, value}};
  return true;
}

static bool parse_speedup(const BenchOptions *options, uint64_t *factor) {
  *factor = 1;
  return !options->flash_speedup ||
         (parse_number(options->flash_speedup, MOST_SPEEDUP, factor) && *factor);
}

bool bench_check_usage(const BenchOptions *options, GError **error) {
  uint64_t number;
  for (char **entry = options->inputs; entry && *entry; entry++)
    if (!parse_stimulus(*entry, &(Stimulus){0}))
      return fail(error, "bench",
                  "--input takes buttons, pmod0, pmod1 or pin0 to pin15, then =VALUE and perhaps "
                  "@TIME, not '%s'",
                  *entry);
  for (char **part = options->parts; part && *part; part++)
    if (!catalogue_check(*part, NULL, NULL, error))
      return false;
  if (options->power_cut && !parse_time(options->power_cut, &number))
    return fail(error, "bench", "--cut-power takes " TIME_FORMS ", not '%s'", options->power_cut);
  return parse_speedup(options, &number) ||
         fail(error, "bench", "--flash-speedup takes a number from 1 to %d", MOST_SPEEDUP);
}

bool bench_parse(const char *const *words, BenchOptions *options, GError **error) {
  g_autoptr(GOptionContext) command = g_option_context_new(NULL);
  g_option_context_set_help_enabled(command, false);
  bench_add_options(command, options);
  g_autoptr(GStrvBuilder) line = g_strv_builder_new();
  g_strv_builder_add(line, "bench");
  for (; words && *words; words++)
    g_strv_builder_add(line, *words);
  g_auto(GStrv) left = g_strv_builder_end(line);
  g_autoptr(GError) misuse = NULL;
  if (!g_option_context_parse_strv(command, &left, &misuse))
    return fail(error, "bench", "%s", misuse->message);
  return left[1] ? fail(error, "bench", "unexpected '%s'", left[1])
                 : bench_check_usage(options, error);
}

bool bench_check_outputs(const BenchOptions *options, const char *const *outputs, size_t count,
                         GPtrArray *inputs, GError **error) {
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < count; i++)
    g_ptr_array_add(all, g_strdup(outputs[i]));
  if (options) {
    g_ptr_array_add(all, g_strdup(options->flash_file));
    g_ptr_array_add(all, g_strdup(options->pin_waves));
    for (char **part = options->parts; part && *part; part++)
      catalogue_check(*part, inputs, all, NULL);
  }
  return check_outputs((const char *const *)all->pdata, all->len, inputs, error);
}

static int by_delay(const void *a, const void *b) {
  const Stimulus *first = a, *second = b;
  return (first->delay > second->delay) - (first->delay < second->delay);
}

// The sort is stable, so that of two at the same time the later option counts.
static void write_script(char *const *entries, Panel *panel) {
  GArray *script = g_array_new(false, false, sizeof(Stimulus));
  for (Stimulus stimulus; entries && *entries && parse_stimulus(*entries, &stimulus); entries++)
    g_array_append_val(script, stimulus);
  g_array_sort(script, by_delay);
  panel->script_length = script->len;
  panel->script = (Stimulus *)g_array_free(script, false);
}

bool bench_set_up(const BenchOptions *options, Panel *panel, GError **error) {
  if (!options)
    return true;
  uint64_t speedup;
  write_script(options->inputs, panel);
  if (options->power_cut)
    parse_time(options->power_cut, &panel->power_lasts);
  parse_speedup(options, &speedup);
  flash_speed_up(panel->flash, speedup);
  if (options->flash_file &&
      !(panel->flash_file = flash_file_open(panel->flash, options->flash_file, error)))
    return false;
  for (char **text = options->parts; text && *text; text++)
    if (!catalogue_attach(*text, panel, error))
      return false;
  return !options->pin_waves || (panel->waves = pin_waves_open(options->pin_waves, error));
}
