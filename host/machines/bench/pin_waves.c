#include "machines/bench/pin_waves.h"

#include "base/draft.h"
#include "machines/bench/part.h"
#include <inttypes.h>

enum { LED_COUNT = 8, BUTTON_COUNT = 4, SIGNAL_COUNT = PIN_COUNT + LED_COUNT + BUTTON_COUNT };
enum { FIRST_CODE = 'A' };

struct PinWaves {
  Draft draft;
  uint64_t origin, cycle;
  uint32_t levels, written; // in that cycle so far, and in the file
  bool has_time;
};

PinWaves *pin_waves_open(const char *path, GError **error) {
  static const struct {
    const char *name;
    int count;
  } groups[] = {{"pin", PIN_COUNT}, {"led", LED_COUNT}, {"button", BUTTON_COUNT}};
  g_autofree PinWaves *waves = g_new0(PinWaves, 1);
  waves->origin = NEVER;
  if (!draft_open(&waves->draft, path, error)) {
    draft_clear(&waves->draft);
    return NULL;
  }
  FILE *file = waves->draft.file;
  fputs("$timescale 1ns $end\n$scope module board $end\n", file);
  for (size_t group = 0, code = FIRST_CODE; group < G_N_ELEMENTS(groups); group++)
    for (int i = 0; i < groups[group].count; i++)
      fprintf(file, "$var wire 1 %c %s%d $end\n", (int)code++, groups[group].name, i);
  fputs("$upscope $end\n$enddefinitions $end\n", file);
  return g_steal_pointer(&waves);
}

static void write_time(const PinWaves *waves, uint64_t cycle) {
  uint64_t nanoseconds = ((cycle - waves->origin) * 1000000 + CLOCK_KHZ / 2) / CLOCK_KHZ;
  fprintf(waves->draft.file, "#%" PRIu64 "\n", nanoseconds);
}

// Only what the pins have settled to is written.
static void write_cycle(PinWaves *waves) {
  uint32_t changed = waves->has_time ? waves->levels ^ waves->written : (1U << SIGNAL_COUNT) - 1;
  if (changed)
    write_time(waves, waves->cycle);
  for (; changed; changed &= changed - 1) {
    int signal = __builtin_ctz(changed);
    fprintf(waves->draft.file, "%u%c\n", waves->levels >> signal & 1, FIRST_CODE + signal);
  }
  waves->written = waves->levels;
  waves->has_time = true;
}

void pin_waves_record(PinWaves *waves, uint64_t cycle, uint16_t pins, uint8_t leds,
                      uint8_t buttons) {
  if (waves->origin == NEVER)
    waves->origin = cycle;
  else if (cycle != waves->cycle)
    write_cycle(waves);
  waves->cycle = cycle;
  waves->levels = pins | (leds | buttons << LED_COUNT) << PIN_COUNT;
}

bool pin_waves_close(PinWaves *waves, GError **error) {
  bool is_whole = true;
  if (waves && waves->origin != NEVER) {
    write_cycle(waves);
    write_time(waves, waves->cycle + 1);
    is_whole = draft_close(&waves->draft, error) && draft_publish(&waves->draft, error);
  }
  if (waves)
    draft_clear(&waves->draft);
  g_free(waves);
  return is_whole;
}
